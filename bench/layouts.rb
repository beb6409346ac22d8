# frozen_string_literal: true

# Times sums and element-wise work over many shapes, types and alignments, as a share of the speed of a plain copy.
#
#   bin/run bench/layouts.rb [LOG2_SIZE]

require "curium"

BAR = 0.7
RUNS = 7
SIZE = 2**Integer(ARGV.fetch(0, Curium.device.cpu? ? 24 : 27))
ROW_COUNTS = [2, 16, 2**10, 2**14, SIZE >> 10, SIZE >> 6, SIZE >> 4, SIZE >> 1].freeze

# The median of the device's own time. Each call is queued behind another, so that the host's share does not count.
def seconds(&work)
  times = Array.new(RUNS) do
    ahead, timed = Array.new(2, &work)
    ahead.evaluate
    start = Curium::Event.new.record
    timed.evaluate
    Curium::Event.new.record.seconds_since(start).tap { [ahead, timed].each(&:free) }
  end
  times.sort[RUNS / 2]
end

def odd(flat) = flat[0...(flat.size / 8191 * 8191)].reshape(nil, 8191)
def inner(flat) = flat.reshape(nil, 8192)[1..-2, 1..-2]

# Each case is a name, a view, and the work on it.
def sums(flat)
  views = ROW_COUNTS.to_h { ["#{_1}x#{SIZE / _1}", flat.reshape(_1, nil)] }.merge(odd: odd(flat), inner: inner(flat))
  views.to_a.product([0, 1]).map { |(name, view), axis| ["sum #{name} axis #{axis}", view, -> { _1.sum(axis:) }] } +
    { "sum" => flat, "sum unaligned" => flat[1..] }.map { |name, view| [name, view, -> { _1.sum(keepdims: true) }] }
end

def maps(flat)
  [["add", flat, -> { _1 + 1 }], ["add unaligned", flat[1..], -> { _1 + 1 }], ["add inner", inner(flat), -> { _1 + 1 }],
   ["add a row, odd", odd(flat), -> { _1 + _1[0, true] }],
   ["add a row of 2", flat.reshape(nil, 2), -> { _1 + _1[0, true] }],
   ["add a column", flat.reshape(nil, 8192), -> { _1 + _1[true, 0..0] }]]
end

source = Curium::SFloat.new(SIZE).rand.evaluate
bandwidth = 2 * source.byte_size / seconds { source.dup }
types = [Curium::SFloat, Curium::DFloat, Curium::HFloat, Curium::Int8]
shares = types.map do |type|
  flat = type.cast(source * 100).evaluate
  (sums(flat) + maps(flat)).to_h do |name, view, work|
    [name, (view.byte_size + work.call(view).byte_size) / seconds { work.call(view) } / bandwidth]
  end
end

puts "#{Curium.device}, #{SIZE} elements; percent of a copy's #{(bandwidth / 1e9).round} GB/s"
puts "".ljust(28) + types.map { _1.name[/\w+\z/].rjust(8) }.join
shares.first.each_key { |name| puts name.ljust(28) + shares.map { (100 * _1[name]).round.to_s.rjust(8) }.join }
missed = shares.sum { |of_type| of_type.values.count { _1 < BAR } }
abort "#{missed} cases are below #{(100 * BAR).round}%" if missed > 0 && !Curium.device.cpu?
