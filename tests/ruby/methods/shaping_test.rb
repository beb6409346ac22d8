# frozen_string_literal: true

require_relative "../test_helper"

class ShapingTest < CuriumTest
  def matrix = Int32[[1, 2, 3], [4, 5, 6]]

  on_each_device "transpose with fewer axes rearranges the first, or the last" do
    array = Bit.new(2, 3, 4)

    assert_equal [[3, 2, 4], [2, 4, 3]], [array.transpose(1, 0).shape, array.transpose(-1, -2).shape]
    assert_raises(ArgumentError) { array.transpose(2, 1) }
    assert_raises(ArgumentError) { array.transpose(0, 1, 3) }
  end

  on_each_device "swapaxes, the flips and rot90 are views" do
    assert_array Int32, [[1, 4], [2, 5], [3, 6]], matrix.swapaxes(-1, 0)
    assert_array Int32, [[4, 5, 6], [1, 2, 3]], matrix.flipud
    assert_equal matrix.fliplr, matrix.reverse(axis: 1..)
    assert_array Int32, [[3, 6], [2, 5], [1, 4]], matrix.rot90
    (-4..4).each { assert_equal matrix.rot90(_1).rot90, matrix.rot90(_1 + 1) }
    assert_array Int32, [[1, 2, 0], [4, 5, 6]], matrix.tap { _1.rot90[0, 0] = 0 }
    assert_raises(NArray::DimensionError) { matrix.swapaxes(0, 2) }
  end

  on_each_device "reshape copies, and reshape! keeps the elements that views share" do
    array = matrix
    row = array[1, true]
    array.reshape(6)[0] = 0

    assert_same array, array.reshape!(3, nil)
    row[0] = 9

    assert_array Int32, [[1, 2], [3, 9], [5, 6]], array
    assert_raises(NArray::ShapeError) { array.transpose.reshape!(6) }
    assert_raises(ArgumentError) { array.reshape!(4) }
    assert_raises(FrozenError) { array.freeze.reshape!(6) }
  end

  on_each_device "an array still owns its elements after reshape!, and a view does not" do
    array = matrix.reshape!(6).reshape!(3, 2)
    array.view.reshape!(6).free
    array.dup.free

    assert_match(/Int32#shape=\[3,2\]\n\[\[1, 2\]/, array.inspect)
    assert_raises(UnallocatedError) { array.free.to_a }
    assert_array Int32, [[7, 7], [7, 7], [7, 7]], array.fill(7)
  end

  on_each_device "a transposed array is contiguous in column-major order" do
    assert_equal [false, true], [matrix, matrix.transpose].map(&:fortran_contiguous?)
    assert_equal [true, false], [matrix.transpose.row_major?, matrix.transpose.column_major?]
  end
end
