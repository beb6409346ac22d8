# frozen_string_literal: true

require_relative "../support/program_test_case"

class ProgramArgumentsTest < ProgramTestCase
  SOURCE = <<~C
    typedef float real;
    typedef struct { int count; float weight; } Item;

    KERNEL saxpy(float a, GLOBAL const float* x, GLOBAL float* y, int n) {
      int i = ID(x, 0);
      if (i < n) y[i] += a * x[i];
    }
    KERNEL integers(GLOBAL long* out, char a, unsigned char b, short c, unsigned d, long e, unsigned long f) {
      out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e, out[5] = f >> 1;
    }
    KERNEL floats(GLOBAL double* out, real a, double b) { out[0] = a, out[1] = b; }
    KERNEL records(GLOBAL real* out, Item item, float4 v, float2 z) {
      out[0] = item.count * item.weight, out[1] = v.w, out[2] = z.y;
    }
    KERNEL is_null(GLOBAL int* out, GLOBAL const void* any) { out[0] = any == 0; }
    KERNEL scribble(GLOBAL void* any) {}
    KERNEL last_lane(GLOBAL float4* v) { float4 copy = v[0]; copy.x = copy.w; v[0] = copy; }
    KERNEL conjugate(GLOBAL float2* z) { z[0].y *= -1; }
  C
  ONCE = { grid: 1, block: 1 }.freeze

  in_each_language "a kernel is called by its name, or as a method" do
    x = SFloat[1, 2, 3]
    y = SFloat[10, 20, 30]

    assert_nil program[:saxpy].call(2.0, x, y, x.size)
    program.saxpy(0.5, x, y, 2, grid: 1, block: 32)
    program.dup.freeze.saxpy(0.5, x, y, 1)
    program[:saxpy].dup.call(0.5, x, y, 1, block: 1)

    assert_array SFloat, [13.5, 25, 36], y
    assert_equal "#<Curium::Program::Kernel saxpy(float, float const*, float*, int)>", program["saxpy"].inspect
  end

  in_each_language "integers reach their limits, and no further" do
    out = Int64.new(6)
    ranges = [-128..127, 0..255, -32_768..32_767, 0..((2**32) - 1), -(2**63)..((2**63) - 1), 0..((2**64) - 1)]
    [ranges.map(&:min), ranges.map(&:max)].each do |numbers|
      program.integers(out, *numbers, **ONCE)

      assert_array Int64, [*numbers[0..4], numbers[5] / 2], out
    end
    ranges.each_with_index.to_a.product([-1, 1]) do |(range, position), side|
      numbers = [0] * 6
      numbers[position] = (side < 0 ? range.min : range.max) + side
      assert_raises(RangeError) { program.integers(out, *numbers, **ONCE) }
    end
  end

  in_each_language "a number takes its parameter's type" do
    out = DFloat.new(2)
    { [3, 10**30] => [3, 1e30], [Rational(1, 4), 0.1] => [0.25, 0.1], [-INFINITY, NAN] => [-INFINITY, NAN] }
      .each do |numbers, expected|
      program.floats(out, *numbers, **ONCE)

      assert_array DFloat, expected, out
    end
    program.integers(out = Int64.new(6), true, false, -3.0, 4e9, 0, 0, **ONCE)

    assert_array Int64, [1, 0, -3, 4_000_000_000, 0, 0], out
  end

  in_each_language "what does not fit the signature raises before the launch", signatures: false do
    x = SFloat[1, 2].evaluate
    y = SFloat[3, 4].evaluate
    refusals = {
      [2, x, y] => [ArgumentError, /given 3, expected 4/],
      [2, x, y, 2, 2] => [ArgumentError, /given 5/],
      [2, DFloat[1, 2], y, 2] => [TypeError, /argument 2 is DFloat\[2\], but float const\* takes an array of SFloat/],
      [2, 1, y, 2] => [TypeError, /\Asaxpy\(float, float const\*, float\*, int\): argument 2 is 1, but/],
      [x, x, y, 2] => [TypeError, /argument 1 is SFloat\[2\], but float takes a number/],
      [nil, x, y, 2] => [TypeError, /argument 1 is a null pointer/],
      [1i, x, y, 2] => [TypeError, /takes a real number/],
      [1e39, x, y, 2] => [RangeError, /1e\+39, but float takes nothing so large/],
      [10**400, x, y, 2] => [RangeError, /float takes nothing so large/],
      [2, x, y, 2**31] => [RangeError, /argument 4 is 2147483648, but int takes -2147483648 to 2147483647/],
      [2, x, y, 1.5] => [TypeError, /1.5, but int takes a whole number/],
      [2, x, y, NAN] => [TypeError, /whole number/],
      [2, [1, 2], y, 2] => [TypeError, /\[1, 2\] is neither a number nor an array/],
      [2, SFloat.new(2), y, 2] => [UnallocatedError, /unallocated/]
    }
    launches = growth { refusals.each { |arguments, error| assert_error(*error) { program.saxpy(*arguments) } } }

    assert_equal 0, launches[:launches]
    assert_array SFloat, [3, 4], y
  end

  in_each_language "a struct or a vector is an array with its bytes" do
    item = UInt8.from_binary([3, 1.5].pack("lf"))
    program.records(out = SFloat.new(3), item, SFloat[1, 2, 3, 4], 5 + 6i, **ONCE)

    assert_array SFloat, [4.5, 4, 6], out
    assert_error(TypeError, /Item takes an array with its 8 bytes/) { program.records(out, 1, SFloat[1, 2, 3, 4], 0) }
    assert_error(TypeError, /SFloat with its 16 bytes/) { program.records(out, item, SFloat[1, 2, 3], 0) }
    assert_error(TypeError, /SFloat with its 16 bytes/) { program.records(out, item, Int32[1, 2, 3, 4], 0) }
    assert_error(TypeError, /takes an array of SFloat/) { program.records(DFloat.new(3), item, SFloat[1, 2, 3, 4], 0) }
  end

  in_each_language "nil and an empty array are null, and void* takes any array that it cannot spoil" do
    answers = [nil, Int8.zeros(0), DComplex[1], Bit[1]].map do |any|
      Int32.new(1).tap { program.is_null(_1, any, **ONCE) }[0]
    end

    assert_equal [1, 1, 0, 0], answers
    assert_error(TypeError, /void\* takes no Bit array/) { program.scribble(Bit[1]) }
  end

  in_each_language "a call is not affected by the one before, even if that was refused", signatures: false do
    x = SFloat[1, 1]
    y = SFloat[0, 0]
    block = [1]
    program.saxpy(1, x, y, 2, grid: 1, block:)
    assert_raises(TypeError) { program.saxpy(x, 1, y, "2") }
    2.times { assert_raises(TypeError) { program.saxpy(1, x, y, 2, grid: 2, block: "1") } }
    program.saxpy(1, x, y, 2, grid: 1, block:)
    block[0] = 2
    program.saxpy(1, x, y, 2, grid: 1, block:)

    assert_array SFloat, [3, 1], y
    assert_raises(FrozenError) { program.saxpy(1, x, y.freeze, 2) }
  end

  in_each_language "a pointer to vectors takes their lanes, however they are aligned" do
    lanes = SFloat.new(6).seq
    program.last_lane(lanes[1..4], **ONCE)
    program.conjugate(z = SComplex[1 + 2i], **ONCE)

    assert_array SFloat, [0, 4, 2, 3, 4, 5], lanes
    assert_array SComplex, [1 - 2i], z
  end
end
