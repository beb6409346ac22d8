# frozen_string_literal: true

require_relative "../test_helper"

class TopkTest < CuriumTest
  on_each_device "it gives the best elements in order, and equal ones in theirs" do
    array = SFloat[[1, 5, NAN, 5, -0.0, 0], [3, 3, 3, 1, 9, 3]]

    assert_array SFloat, [[NAN, 5, 5], [9, 3, 3]], array.topk(3).first
    assert_array Int32, [[2, 1, 3], [4, 0, 1]], array.topk(3).last
    assert_array Int32, [[4, 5, 0], [3, 0, 1]], array.topk(3, largest: false).last
    assert_array Int32, [[1, 0, 0, 0, 1, 1]], array.topk(1, axis: 0).last
  end

  on_each_device "long axes agree with a stable sort, with many ties, NaN and a ragged end", signatures: false do
    length = Curium.device.cpu? ? 20_011 : 1_100_003
    [Int8, UInt64, HFloat, SFloat].product([1, 10, 1000], [0, 1]) do |type, count, axis|
      array = type.cast(Int32.new(3, length).rand(type == Int8 ? 100 : 2000))
      array[1, (5..).step(length / 7)] = NAN if FLOATS.include?(type)
      ranks = Curium.where(array.ne(array), 5000, array.cast_to(Int32))
      array = array.transpose if axis == 0

      assert_top array, count, axis, true, (-ranks).argsort
      assert_top array, count, axis, false, ranks.argsort
    end
  end

  on_each_device "it runs nothing until it is read, and checks its arguments at the call" do
    array = Int32[[2, 1, 3]].evaluate

    assert_equal 0, growth { array.topk(2) }[:launches]
    assert_equal [[1, 0], [1, 0]], array.topk(0).map(&:shape)
    assert_error(ArgumentError, /topk: cannot take 4 of the 3 elements/) { array.topk(4) }
    assert_error(ArgumentError, /topk: cannot take -1/) { array.topk(-1) }
    assert_error(NArray::DimensionError, /topk: axis 2/) { array.topk(1, axis: 2) }
  end

  private

  def assert_top(array, count, axis, largest, order)
    values, positions = array.topk(count, axis:, largest:).map { axis == 0 ? _1.transpose : _1 }
    rows = axis == 0 ? array.transpose : array

    assert_equal order[true, 0...count], positions
    3.times { assert_array array.class, rows[_1, positions[_1, true]].to_a, values[_1, true] }
  end
end
