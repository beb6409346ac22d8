# frozen_string_literal: true

require_relative "../support/program_test_case"

class ProgramLaunchTest < ProgramTestCase
  SOURCE = <<~C
    KERNEL measure(GLOBAL int* out, GLOBAL const void* other) {
      if (ID(x, 0) + ID(y, 1) + ID(z, 2) > 0) return;
      out[0] = GRID(x, 0), out[1] = GRID(y, 1), out[2] = GRID(z, 2);
      out[3] = BLOCK(x, 0), out[4] = BLOCK(y, 1), out[5] = BLOCK(z, 2);
    }
    KERNEL number(GLOBAL int* out) { out[(ID(z, 2) * 4 + ID(y, 1)) * 6 + ID(x, 0)] = 100 * ID(z, 2) + 10 * ID(y, 1) + ID(x, 0); }
    KERNEL nothing(int n) {}
  C

  in_each_language "with no grid, the launch covers the largest array" do
    (blocks, *), (threads, *) = measure(Int8.zeros(50, 100))

    assert_includes 5000...(5000 + threads), blocks * threads
    assert_equal [[79, 1, 1], [64, 1, 1]], measure(Int8.zeros(50, 100), block: 64)
    assert_equal [[7, 13, 1], [16, 4, 1]], measure(Int8.zeros(50, 100), block: [16, 4])
    assert_error(ArgumentError, /\[16,4\] cannot cover .* \[99\]/) { measure(Int8.zeros(99), block: [16, 4]) }
    assert_error(ArgumentError, /no array .* give a grid/) { program.nothing(1) }
  end

  in_each_language "a grid and a block have up to three lengths, x first" do
    program.number(out = Int32.new(2, 4, 6), grid: [2, 2, 2], block: [3, 2])

    assert_array Int32, Array.new(2) { |z| Array.new(4) { |y| Array.new(6) { (100 * z) + (10 * y) + _1 } } }, out
  end

  in_each_language "an empty launch does nothing, and any other counts once" do
    assert_equal 0, growth { program.number(Int32.zeros(0)) }[:launches]
    assert_equal 0, growth { program.nothing(1, grid: [4, 0]) }[:launches]
    assert_equal 1, growth { program.nothing(1, grid: 1, block: 1) }[:launches]
  end

  in_each_language "a launch that is out of range says what the range is", signatures: false do
    { { grid: -1 } => [RangeError, /grid of \[-1\] is out of range; x runs from 0 to/],
      { grid: [1, 2**32] } => [RangeError, /y runs from 0 to/],
      { grid: 2**64 } => [RangeError, /too big/],
      { grid: 1, block: 0 } => [RangeError, /block of \[0\].* from 1 to/],
      { grid: 1, block: [128, 128] } => [RangeError, /has 16384 threads, but this kernel can have \d+/],
      { grid: [1, 1, 1, 1] } => [ArgumentError, /1 to 3 lengths/],
      { grid: [] } => [ArgumentError, /1 to 3 lengths/],
      { grid: 1.5 } => [TypeError, /whole numbers, not 1.5/],
      { grid: 1, stream: 0 } => [TypeError, /on a Stream, not 0/] }.each do |launch, error|
      assert_error(*error) { program.nothing(1, **launch) }
    end
  end

  private

  # @return [Array(Array<Integer>, Array<Integer>)] the grid and the block, as the kernel sees them
  def measure(other, **launch) = Int32.new(6).tap { program.measure(_1, other, **launch) }.to_a.each_slice(3).to_a
end
