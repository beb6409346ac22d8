# frozen_string_literal: true

# Times sort, argsort and cumsum on one number of SFloat elements, cut into rows of every length. Fails if
# rows of some length take more than BAR times as long as one long row.
#
#   bin/run bench/ordering.rb [LOG2_SIZE]

require_relative "workloads"

BAR = 2
REPEATS = 5
OPERATIONS = %i[sort argsort cumsum].freeze

def milliseconds(&work)
  times = Array.new(1 + REPEATS) do
    Curium.synchronize
    started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    result = work.call.evaluate
    Curium.synchronize
    (Process.clock_gettime(Process::CLOCK_MONOTONIC) - started).tap { result.free }
  end
  1000 * times.drop(1).min
end

def measure(shape, axis)
  matrix = Workloads.uniform(shape, 1)
  times = OPERATIONS.map { |name| milliseconds { matrix.public_send(name, axis:) } }
  puts "#{shape.join(' x ')}, axis #{axis}".ljust(28) + times.map { format("%10.3f", _1) }.join
  times
ensure
  matrix&.free
end

exponent = Integer(ARGV.fetch(0, Curium.device.cpu? ? 22 : 26))
size = 2**exponent
puts "#{Curium.device}, in ms".ljust(28) + OPERATIONS.map { _1.to_s.rjust(10) }.join
long = measure([1, size], 1)
slow = (2...exponent).step(2).reject do |power|
  measure([size >> power, 1 << power], 1).zip(long).all? { |time, reference| time <= BAR * reference }
end
[2, exponent / 2, exponent - 2].each { measure([1 << _1, size >> _1], 0) }
abort "rows of #{slow.map { 1 << _1 }.join(', ')} take over #{BAR} times as long as one row" if slow.any?
