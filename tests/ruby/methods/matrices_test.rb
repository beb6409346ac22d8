# frozen_string_literal: true

require_relative "../test_helper"

class MatricesTest < CuriumTest
  def matrix = Int32[[1, 2, 3], [4, 5, 6]]

  on_each_device "diagonal is a view of any two axes" do
    assert_array Int32, [2, 6], matrix.diagonal(1)
    assert_array Int32, [4], matrix.diagonal([1, 0], 1)
    assert_array Int32, [[0, 5], [2, 7]], Int32.new(2, 2, 2).seq.diagonal(0, [0, -1])
    assert_array Int32, [[0, 2, 3], [4, 0, 6]], matrix.tap { _1.diagonal.fill(0) }
  end

  on_each_device "diagonal refuses what is not there" do
    assert_error(ArgumentError, /offset -2 lies outside 2 rows/) { matrix.diagonal(-2) }
    assert_error(ArgumentError, /the same/) { matrix.diagonal([0, -2]) }
    assert_error(ArgumentError, /axis 2/) { matrix.diagonal([0, 2]) }
    assert_raises(NArray::DimensionError) { Int32[1].diagonal }
  end

  on_each_device "diag builds a matrix, and trace sums one" do
    assert_array DFloat, [[0, 1, 0], [0, 0, 2], [0, 0, 0]], DFloat[1, 2].diag(1)
    assert_equal 8, matrix.trace(1)
    assert_array DFloat, [1], DFloat[[[1, 2], [3, NAN]]].trace(nan: true)
  end

  on_each_device "the triangles zero the rest, NaN too, and only the bang forms write" do
    array = DFloat[[1, NAN], [3, 4]].inplace!

    assert_array DFloat, [[1, 0], [3, 4]], array.tril
    assert_array DFloat, [[0, NAN], [0, 0]], array.triu(1)
    assert_array Int32, [[1, 2, 3], [0, 5, 6]], matrix.tap { _1.transpose.tril! }
    assert_array Bit, [[[1, 1], [0, 1]]], Bit.ones(1, 2, 2).triu!
    assert_raises(NArray::ShapeError) { Int32[1].triu }
  end

  on_each_device "the positions of triangles and diagonals are flat" do
    assert_array Int32, [1, 2, 5], matrix.triu_indices(1)
    assert_array Int32, [0, 3, 4], matrix.tril_indices
    assert_array Int32, [2, 5], NArray.diag_indices(3, 2, -1)
    assert_equal([[], [], []], [[3, 2, 2], [3, 2, -3], [0, 2, 0]].map { NArray.diag_indices(*_1).to_a })
    assert_equal (10**10) - 1, NArray.diag_indices(10**5, 10**5)[-1]
  end

  on_each_device "eye works on every type of number" do
    NUMBERS.each { assert_array _1, [[1, 0], [0, 1]], _1.eye(2) }

    assert_array Int32, [[0, 2, 0], [0, 0, 2]], Int32.new(2, 3).eye(2.5, 1)
    assert_raises(ArgumentError) { matrix.eye(1, 3) }
  end

  on_each_device "outer and kron pair every element with every other" do
    assert_array DFloat, [[0.5, 3], [1, 6]], Int32[1, 2].inplace.outer([0.5, 3])
    assert_equal [2, 4, 3], matrix.outer(Int32.ones(4, 3), axis: 0).shape
    assert_array Int32, [[1, 10, 2, 20], [3, 30, 4, 40]], Int32[[1, 2], [3, 4]].kron([1, 10])
    assert_array Int32, [4, 10], matrix.inner(Int32[1, 0, 1])
    assert_raises(ArgumentError) { matrix.outer([1, 2, 3], axis: 0) }
  end
end
