# frozen_string_literal: true

require_relative "../test_helper"

class NestedTest < CuriumTest
  on_each_device "NArray picks the type that fits the elements" do
    { [true, false] => Bit, [1, (2**31) - 1] => Int32, [1, 2**31] => Int64, [1, 2.5] => DFloat, [1, 0.5r] => DFloat,
      [1.5, 2i] => DComplex, [Int8[1], SFloat[2]] => SFloat }.each do |rows, type|
      assert_instance_of type, NArray.cast(rows)
    end
  end

  on_each_device "ranges and arrays stand for their elements" do
    assert_array Int32, [1, 2, 3, 9], Int32[1..3, 9]
    assert_array DFloat, [0, 0.5, 1], DFloat.cast((0..1).step(0.5))
    assert_array Int16, [[1, 2], [3, 4]], Int16[Int8[1, 2], [3, 4]]
  end

  on_each_device "short rows are padded with zeros" do
    assert_array Int32, [[1, 0, 0], [2, 3, 4], [5, 0, 0]], Int32[[1], [2, 3, 4], 5]
  end

  on_each_device "nil is NaN to a float type, and false to Bit" do
    assert_array SFloat, [1, NAN], SFloat[1, nil]
    assert_array Bit, [1, 0, 0, 1], Bit[true, false, nil, 1]
  end

  on_cpu "a Float in a list saturates as one in an array does, and an Integer wraps" do
    floats = [300.7, -1.9, 2.9, 1e30, -1e30, NAN, INFINITY, -INFINITY]
    INTEGERS.each { assert_array _1, _1.cast(DFloat.cast(floats)).to_a, _1.cast(floats) }

    assert_array UInt8, [255, 44], UInt8[300.0, 300]
    assert_array UInt8, [255], (UInt8[200].map { _1 * 1.5 })
    assert_array Bit, [1, 1, 0], Bit[256, 0.5, 0]
  end

  on_each_device "empty Arrays keep their shape" do
    assert_equal [[0], [2, 0]], [DFloat[].shape, DFloat[[], []].shape]
    assert_equal [[], []], DFloat.zeros(2, 0, 3).to_a
  end

  on_each_device "a number becomes an array with no axes" do
    assert_equal [[], 2.5], DFloat.cast(2.5).then { [_1.shape, _1.extract] }
  end

  on_each_device "the Array may change once the call has returned" do
    rows = [[1, 2], [3, 4]]
    array = Int32.cast(rows)
    rows[0][0] = 9

    assert_array Int32, [[1, 2], [3, 4]], array
  end

  on_each_device "what is no number, or has no end, is refused" do
    assert_error(TypeError, /"two"/) { DFloat[1, "two"] }
    assert_error(NArray::CastError, /String/) { DFloat.cast("1") }
    assert_error(RangeError, /1\.\. has no end/) { Int32[1..] }
  end
end
