# frozen_string_literal: true

require "curium/compat/barracuda"
require_relative "../support/program_test_case"

# The kernels run on OpenCL's device, whatever Curium's is.
class BarracudaTest < ProgramTestCase
  Buffer = Barracuda::Buffer
  OutputBuffer = Barracuda::OutputBuffer

  SOURCE = <<~C
    // Neither this kernel name(), nor the one in the string, is a declaration.
    __constant char note[] = "kernel name()";

    __kernel halve(__global float *out, __global int *in, int total) {
      int i = get_global_id(0);
      if (i < total) out[i] = in[i] / 2.0;
    }
    kernel
    total(__global int *out, __global int *in) { atom_add(out, in[get_global_id(0)]); }
    __kernel void exchange(__global uint *a, __global uint *b) {
      uint was = a[get_global_id(0)];
      a[get_global_id(0)] = b[get_global_id(0)], b[get_global_id(0)] = was;
    }
    __kernel void mixed(__global double *out, __global uchar *bytes, __global float2 *pairs, short n) {
      out[0] = bytes[0] + pairs[0].y + n + sizeof note;
    }
    __kernel void nothing(int n) {}
  C

  def self.program = @program ||= Barracuda::Program.new(SOURCE)
  def program = self.class.program

  test "the first release's form: kernels with no return type, and OutputBuffer" do
    input = Buffer.new([1, 2, 3])
    output = OutputBuffer.new(:float, 3)

    assert_same output, program.halve(output, input, 2)
    assert_equal [[0.5, 1, 0], 3], [output.data, output.size]
    input.data[2] = 7
    program.halve(output, input, 3)

    assert_equal [0.5, 1, 3.5], output.data
  end

  test "an OutputBuffer keeps its elements until it is cleared" do
    output = OutputBuffer.new(:int, 1)
    program.total(output, Buffer.new(1, 2, 3))
    copy = output.dup
    program.total(output, Buffer.new(10, 20, 30), worker_size: 2)

    assert_equal [[36], [6], [0]], [output.data, copy.data, output.clear.data]
    assert_raises(ArgumentError) { OutputBuffer.new(:text, 1) }
    assert_raises(ArgumentError) { OutputBuffer.new(:int, "1") }
  end

  test "read goes back to what was written" do
    buffer = Buffer.new(1.5)
    buffer.data = [1.5, 2.5]
    buffer.size_changed << 3.5

    assert_equal [true, [1.5, 2.5], false], [buffer.dirty?, buffer.read.data, buffer.dirty?]
    assert_predicate buffer.tap(&:mark_dirty), :dirty?
  end

  test "the last release's form: Buffer.new(n) is an output, which is returned" do
    output = Buffer.new(1)

    assert_equal [[nil], true], [output, output.outvar?]
    assert_same output, program.total(output, (1..100).to_a)
    assert_equal [5050], output
    assert_equal [5053], program.total(output, [1, 2, 3], times: 2)
    assert_equal [0.5], program.halve(Buffer.new(1).to_type(:float), [1], 1)
    assert_nil program.nothing(1)
  end

  test "only outvars are read back, and several come as an Array" do
    input = Buffer.new([3, 4])

    assert_equal [[3, 4], [1, 2]], program.exchange([1, 2].outvar, [3, 4].outvar)
    assert_equal [[3, 4]] * 3, [program.exchange([1, 2].outvar, input), program.exchange([5, 6].outvar, input), input]
  end

  test "to_type sets a type, and numbers without one take the parameter's" do
    output = Buffer.new(1)

    2.times { assert_equal [315.5], program.mixed(output, [200], [0.0, 1.5], 100.to_type(:short)) }
    assert_equal [315.5], program.mixed([0].to_type(:double).outvar, [200].to_type("uchar"), [0.0, 1.5], Type(100).int)
    assert_equal %i[int long float int float uchar char half],
                 [1, 2**63, 0.5, [nil], [0.5], Buffer.new([1].to_type(:uchar)), 1.to_type(:char), 0.5.to_type(:half)]
                   .map(&:data_type)
    assert_equal [1, 2, 8], Barracuda::TYPES.values_at(:bool, :short, :double)
  end

  test "a buffer outlasts the scope that it was first used in" do
    input = Buffer.new([1, 2])
    output = Curium.scope { program.total(OutputBuffer.new(:int, 1), input) }

    assert_equal [6], program.total(output, input).data
  end

  test "compile replaces the kernels, unless it fails" do
    program = Barracuda::Program.new
    program.compile("__kernel raise(__global int *out) { *out = 1; }")
    quietly do
      assert_error(Barracuda::SyntaxError, /:2:.*missing/) { program.compile("__kernel\nk() { missing; }") }
    end

    assert program.dup.compile("")
    assert_equal [[1], [1]], [program, program.dup].map { _1.raise(Buffer.new(1)) }
    assert program.compile("")
    assert_raises(NoMethodError) { program.raise(Buffer.new(1)) }
  end

  test "bad arguments raise Barracuda's errors, and change no buffer" do
    output = Buffer.new(1)
    { [output] => [ArgumentError, /given 1, expected 2/],
      [output, 1] => [ArgumentError, /argument 2 is 1, but int\* takes an array/],
      [output, [0.5]] => [ArgumentError, /argument 2 is SFloat/],
      [output, [1].to_type(:long)] => [ArgumentError, /argument 2 is Int64/],
      [output, "1"] => [TypeError, /not "1"/],
      [output, ["1"]] => [TypeError, /cannot tell a type/],
      [output, [1, [2]]] => [TypeError, /./],
      [output, [1], { times: "1" }] => [ArgumentError, /times: COUNT/],
      [output, [1], { count: 1 }] => [ArgumentError, /times: COUNT/] }.each do |arguments, error|
      assert_error(*error) { program.total(*arguments) }
    end

    assert_equal [nil], output
    assert_raises(ArgumentError) { [1].to_type(:text) }
    assert_raises(TypeError) { Barracuda::Program.new(1) }
  end

  on_cpu "it loads only when asked for, and says when OpenCL is missing", signatures: false do
    assert_match(/\A\[nil, false\]\nOpenCL has no device/, output_of(<<~RUBY, NO_OPENCL))
      p [defined?(Barracuda), [].respond_to?(:outvar)]
      require "curium/compat/barracuda"
      begin; Barracuda::Program.new(""); rescue Barracuda::OpenCLError => e; puts e.message; end
    RUBY
  end
end
