# frozen_string_literal: true

require_relative "../support/program_test_case"

class ProgramOutputsTest < ProgramTestCase
  SOURCE = <<~C
    KERNEL twice(GLOBAL const int* from, GLOBAL int* to, int n) { int i = ID(x, 0); if (i < n) to[i] = 2 * from[i]; }
    KERNEL swap(GLOBAL int* a, GLOBAL int* b, int n) {
      int i = ID(x, 0);
      if (i < n) { int was = a[i]; a[i] = b[i]; b[i] = was; }
    }
    KERNEL next(GLOBAL int* to, GLOBAL int* from, int n) { int i = ID(x, 0); if (i < n) to[i] = from[i] + 1; }
  C

  in_each_language "pending results and copies keep the old values" do
    array = Int32[1, 2, 3].evaluate
    pending = array + 10
    copy = array.dup
    array[0]
    program.twice(array, array, 3)

    assert_equal [2, [2, 4, 6], [11, 12, 13], [1, 2, 3]], [array[0], array.to_a, pending.to_a, copy.to_a]
  end

  in_each_language "a const pointer, and an input that is pending on the output, cost no copy" do
    from = Int32[1, 2, 3].evaluate
    to = Int32[4, 5, 6].evaluate
    reader = from * 3

    assert_equal 0, growth { program.twice(from, to, 3) }[:copied_bytes]
    assert_equal 0, growth { program.twice(to + 1, to, 3) }[:copied_bytes] if language == :cuda || to.device.cpu?
    assert_array Int32, [3, 6, 9], reader
  end

  in_each_language "a new output starts as zeros, and a freed one raises" do
    program.twice(Int32[7], output = Int32.new(3), 1)

    assert_array Int32, [14, 0, 0], output
    output.free
    assert_error(UnallocatedError, /freed/) { program.twice(Int32[7], output, 1) }
  end

  in_each_language "views are copied in and back" do
    matrix = Int32.new(3, 3).seq
    before = matrix + 0
    program.twice(matrix[true, 0].reverse, matrix[true, 2], 3)
    program.twice(matrix[0, 1..], matrix[1, [1, 0]], 2)

    assert_array Int32, [[0, 1, 12], [24, 2, 6], [6, 7, 0]], matrix
    assert_equal (0..8).to_a, before.to_a.flatten
  end

  in_each_language "a kernel works in place on a view that it gets twice" do
    matrix = Int32.new(2, 2).seq
    program.next(matrix[true, 1], matrix[true, 1], 2)

    assert_array Int32, [[0, 2], [2, 4]], matrix
  end

  in_each_language "outputs that are copied may interleave, but not share elements" do
    matrix = Int32.new(2, 2).seq
    program.swap(matrix[true, 0], matrix[true, 1], 2)

    assert_error(ArgumentError, /1 and 2 share elements/) { program.swap(matrix[0, true], matrix[true, 1], 2) }
    assert_array Int32, [[1, 0], [3, 2]], matrix
  end

  in_each_language "a frozen array is an input only" do
    frozen = Int32[1, 2].freeze
    program.twice(frozen, output = Int32.new(2), 2)

    assert_array Int32, [2, 4], output
    assert_raises(FrozenError) { program.twice(output, frozen[0..], 2) }
    program.twice(frozen, view = output[0..], 2)
    assert_raises(FrozenError) { program.twice(frozen, view, 2) if output.freeze }
  end

  in_each_language "threads share a kernel", signatures: false do
    kernel = program[:next]
    arrays = Array.new(4) { Int32.new(100).fill(_1) }
    arrays.map { |array| Thread.new { 20.times { kernel.call(array, array, 100) } } }.each(&:join)

    assert_equal [[20, 20], [21, 21], [22, 22], [23, 23]], arrays.map(&:minmax)
  end

  in_each_language "launches on two streams are ordered by their arrays" do
    array = Int32.zeros(1 << 18)
    streams = [Stream.new, Stream.new]
    10.times { program.next(array, array, array.size, stream: streams[_1 % 2]) }

    assert_equal [10, 10], array.minmax
  end
end
