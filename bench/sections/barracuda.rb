# frozen_string_literal: true

# The benchmark that Barracuda was announced with: one formula over 3,333,333 integers, in Array#map and in a kernel.

require "curium/compat/barracuda"

PUBLISHED = 10.7

def milliseconds(&work) = Clock.times(runs: 7, warm_ups: 1, &work).median * 1e3

program = Barracuda::Program.new(<<~C)
  __kernel scale(__global float *results, __global int *numbers, int count) {
    const int at = get_global_id(0);
    if (at < count) results[at] = ((float)numbers[at] + 0.5) / 3.8 + 2.0;
  }
C
numbers = (1..Settings.scaled(3_333_333, 100)).to_a
input = Barracuda::Buffer.new(numbers)
output = Barracuda::OutputBuffer.new(:float, numbers.size)

expected = nil
in_ruby = milliseconds { expected = numbers.map { ((_1.to_f + 0.5) / 3.8) + 2.0 } }
call = milliseconds { program.scale(output, input, numbers.size) }
with_floats = milliseconds { program.scale(output, input, numbers.size).data }

table = Report.table("Milliseconds, with OpenCL on #{Curium::Program.new('', language: :opencl).target}",
                     "Work", "Median", "Times as fast")
{ "Array#map" => in_ruby, "the kernel's call" => call, "with output.data" => with_floats }.each do |name, time|
  table.add(name, time, in_ruby / time)
end
Report.check("the results agree", output.data == expected.pack("f*").unpack("f*") ? [] : ["they differ"])
Report.bar("the call's speed over Array#map's", in_ruby / call, "×", at_least: PUBLISHED)
