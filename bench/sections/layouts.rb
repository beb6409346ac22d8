# frozen_string_literal: true

# Sums and element-wise work over many shapes, types and alignments, as a share of the bytes a second that a copy
# moves. Sums over some of three axes are shown, but have no bar.

require_relative "../support/workloads"

SIZE = Settings.scaled(2**27, 2**8)
RUNS = 7
TYPES = [Curium::SFloat, Curium::DFloat, Curium::HFloat, Curium::Int8].freeze
WIDTHS = [2, 3, 7, 16, 31, 64, 101, 127, 2**10, 8191, 2**13, SIZE >> 10, SIZE >> 4, SIZE / 3, SIZE >> 1].freeze

# The median of the device's own time. Each call is queued behind another, so that the host's share does not count.
def device_seconds(&work)
  times = Array.new(RUNS) do
    ahead, timed = Array.new(2, &work)
    ahead.evaluate
    start = Curium::Event.new.record
    timed.evaluate
    Curium::Event.new.record.seconds_since(start).tap { [ahead, timed].each(&:free) }
  end
  Clock::Times.new(times).median
end

def rows_of(width, flat) = flat[0...(SIZE / width * width)].reshape(nil, width)
def interior(flat) = rows_of(2**13, flat)[1..-2, 1..-2]

def slices
  narrow = [5, 19, 101].to_h { |width| ["slice of width #{width - 1}", -> { rows_of(width, _1)[true, 1..] }] }
  narrow.merge("interior" => -> { interior(_1) })
end

# Each case makes a view of the flat array, and works on that.
def sums
  views = WIDTHS.to_h { |width| ["#{SIZE / width}×#{width}", -> { rows_of(width, _1) }] }
  along_axes = views.merge(slices).to_a.product([0, 1]).to_h do |(name, view), axis|
    ["sum #{axis} of #{name}", [view, -> { _1.sum(axis:) }]]
  end
  total = -> { _1.sum(keepdims: true) }
  along_axes.merge("sum" => [:itself.to_proc, total], "sum unaligned" => [-> { _1[1..] }, total])
end

def additions
  views = { "add" => :itself.to_proc, "add unaligned" => -> { _1[1..] } }
  views.merge!(slices.transform_keys { "add #{_1}" })
  lines = { "row" => -> { _1 + _1[0, true] }, "column" => -> { _1 + _1[true, 0..0] } }
  broadcasts = lines.to_a.product([2, 101, 8191, 8192]).to_h do |(line, work), width|
    ["add #{line}, width #{width}", [-> { rows_of(width, _1) }, work]]
  end
  views.transform_values { |view| [view, -> { _1 + 1 }] }.merge(broadcasts)
end

def neighbours(grid) = grid[0..-3, 1..-2] + grid[2.., 1..-2] + grid[1..-2, 0..-3] + grid[1..-2, 2..]

def expressions
  works = { "scale and shift rows" => -> { (_1 * _1[0, true]) + _1[1, true] }, "add neighbours" => method(:neighbours),
            "subtract columns" => -> { _1[true, 1..] - _1[true, 0..-2] }, "divide" => -> { _1 / 3 } }
  works.to_a.product([101, 2001, 8192]).to_h do |(name, work), width|
    ["#{name}, width #{width}", [-> { rows_of(width, _1) }, work]]
  end
end

def transposes
  [2, 19, 101, 1001, 8191, 8192, SIZE / 101, SIZE / 19, SIZE >> 2].to_h do |width|
    ["add to transposed #{SIZE / width}×#{width}", [-> { rows_of(width, _1).transpose }, -> { _1 + 1 }]]
  end
end

def sums_of_three_axes
  [[512, 3], [101, 101]].product([[1], [0, 2]]).to_h do |lengths, axis|
    view_of = -> { rows_of(lengths.reduce(:*), _1).reshape(nil, *lengths) }
    ["sum #{axis.join(' and ')} of n×#{lengths.join('×')}", [view_of, -> { _1.sum(axis:) }]]
  end
end

source = Workloads.uniform([SIZE], 1, 0, 100)
bandwidth = 2 * source.byte_size / device_seconds { source.dup }
flats = TYPES.to_h { [_1.name[/\w+\z/], _1.cast(source).evaluate] }
table = Report.table("Percent of a copy's #{(bandwidth / 1e9).round} GB/s, for #{SIZE} elements", "Case", *flats.keys)
barred = sums.merge(additions, expressions, transposes)
shares = Settings.chosen(barred.merge(sums_of_three_axes)).flat_map do |name, (view_of, work)|
  row = flats.to_h do |type, flat|
    view = view_of.call(flat)
    seconds = device_seconds { work.call(view) }
    ["#{name}, #{type}", 100 * (view.byte_size + work.call(view).byte_size) / seconds / bandwidth]
  end
  table.add(name, *row.values.map(&:round))
  barred.key?(name) ? row.to_a : []
end
Report.bar("each case's share of a copy's speed", shares.to_h, "%", at_least: 70)
