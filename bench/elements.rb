# frozen_string_literal: true

# Times element-by-element access, and fails unless it costs about the same on this device as on the CPU,
# and at any size of array.
#
#   bin/run bench/elements.rb

require "curium"

COUNT = 100_000
TOLERANCE = 1.5

# The least of three runs, in microseconds for each element. Each run gets a newly computed array.
def per_element(size)
  Array.new(3) do
    array = Curium::DFloat.new(size).seq.evaluate
    Curium.synchronize
    started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    yield array
    Curium.synchronize
    (Process.clock_gettime(Process::CLOCK_MONOTONIC) - started) * 1e6 / COUNT
  end.min
end

def compare(name, first, second)
  puts "#{name}: #{first.round(2)} and #{second.round(2)} us an element"
  name if first > TOLERANCE * second
end

read = ->(array) { COUNT.times { array[_1] } }
update = ->(array) { (1...COUNT).each { array[_1] = array[_1 - 1] + 1 } }
on_cpu = Curium.with_device("cpu") { per_element(COUNT, &read) }
missed = [
  compare("a[i] on #{Curium.device} and on the CPU", per_element(COUNT, &read), on_cpu),
  compare("a[i] = a[i - 1] + 1 in 10^8 and in 10^5 elements", per_element(10**8, &update), per_element(COUNT, &update))
].compact
abort "too slow: #{missed.join('; ')}" if missed.any?
