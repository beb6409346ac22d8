# frozen_string_literal: true

# The benchmark that Barracuda was announced with: one formula over 3,333,333 integers, in Array#map and in a kernel.
# It fails unless the kernel's call beats the 10.7 times that was published.
#
#   bin/run bench/barracuda.rb

require "benchmark"
require "curium/compat/barracuda"

PUBLISHED = 10.7
RUNS = 7

# @return [Float] the median, after a rehearsal
def seconds(&)
  yield
  Array.new(RUNS) { GC.start.then { Benchmark.realtime(&) } }.sort[RUNS / 2]
end

program = Barracuda::Program.new(<<~C)
  __kernel scale(__global float *results, __global int *numbers, int count) {
    const int at = get_global_id(0);
    if (at < count) results[at] = ((float)numbers[at] + 0.5) / 3.8 + 2.0;
  }
C
numbers = (1..3_333_333).to_a
input = Barracuda::Buffer.new(numbers)
output = Barracuda::OutputBuffer.new(:float, numbers.size)

expected = nil
in_ruby = seconds { expected = numbers.map { ((_1.to_f + 0.5) / 3.8) + 2.0 } }
call = seconds { program.scale(output, input, numbers.size) }
with_floats = seconds { program.scale(output, input, numbers.size).data }
abort "the results differ" unless output.data == expected.pack("f*").unpack("f*")

puts "OpenCL on #{Curium::Program.new('', language: :opencl).target}; ms, median of #{RUNS}"
{ "Array#map" => in_ruby, "the kernel's call" => call, "with output.data" => with_floats }.each do |name, time|
  puts format("%<name>-18s %<ms>7.1f %<gain>6.1f times", name:, ms: time * 1000, gain: in_ruby / time)
end
abort "the call does not beat #{PUBLISHED} times" unless in_ruby / call > PUBLISHED
