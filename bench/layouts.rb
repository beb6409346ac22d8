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
def seconds
  times = Array.new(RUNS) do
    ahead, timed = Array.new(2) { yield }
    ahead.evaluate
    start = Curium::Event.new.record
    timed.evaluate
    Curium::Event.new.record.seconds_since(start).tap { [ahead, timed].each(&:free) }
  end
  times.sort[RUNS / 2]
end

# @return [Hash{String => Array}] for each case, the arrays that it reads and what it makes of them
def cases(flat)
  odd = flat[0...(flat.size / 8191 * 8191)].reshape(nil, 8191)
  square = flat.reshape(nil, 8192)
  views = ROW_COUNTS.to_h { ["#{_1}x#{SIZE / _1}", flat.reshape(_1, nil)] }
  views.merge("odd" => odd, "inner" => square[1..-2, 1..-2]).flat_map do |name, view|
    [0, 1].map { |axis| ["sum #{name} axis #{axis}", view, -> { view.sum(axis:) }] }
  end + [["sum", flat, -> { flat.sum(keepdims: true) }], ["sum unaligned", flat, -> { flat[1..].sum(keepdims: true) }],
         ["add", flat, -> { flat + 1 }], ["add unaligned", flat, -> { flat[1..] + 1 }], ["add odd", odd, -> { odd + odd[0, true] }],
         ["add inner", square, -> { square[1..-2, 1..-2] + 1 }], ["add column", square, -> { square + square[true, 0..0] }],
         ["add narrow", flat, -> { flat.reshape(nil, 2) + flat[0..1] }]]
end

source = Curium::SFloat.new(SIZE).rand.evaluate
bandwidth = 2 * source.byte_size / seconds { source.dup }
types = [Curium::SFloat, Curium::DFloat, Curium::HFloat, Curium::Int8]
shares = types.map do |type|
  flat = type.cast(source * 100).evaluate
  cases(flat).to_h { |name, input, work| [name, (input.byte_size + work.call.byte_size) / seconds(&work) / bandwidth] }
end

puts "#{Curium.device}, #{SIZE} elements; percent of a copy's #{(bandwidth / 1e9).round} GB/s"
puts "".ljust(28) + types.map { _1.name[/\w+\z/].rjust(8) }.join
shares.first.each_key { |name| puts name.ljust(28) + shares.map { (100 * _1[name]).round.to_s.rjust(8) }.join }
missed = shares.sum { |of_type| of_type.values.count { _1 < BAR } }
abort "#{missed} cases are below #{(100 * BAR).round}%" if missed > 0 && !Curium.device.cpu?
