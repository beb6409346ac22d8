# frozen_string_literal: true

require_relative "../test_helper"

class IndexArraysTest < CuriumTest
  def matrix = Int32.new(3, 4).seq

  on_each_device "one index array is flat, and gives the view its shape" do
    assert_array Int32, [[0, 1], [5, 11]], matrix[Int8[[0, 1], [5, -1]]]
    assert_array Int32, [4, 1], matrix.transpose[[1, 3]]
    assert_array Int32, [0, 1], matrix[DFloat[0.9, 1.2]]
    assert_equal [0], matrix[[]].shape
  end

  on_each_device "several index arrays combine as an outer product, beside other indices" do
    cube = Int32.new(2, 3, 4).seq

    assert_array Int32, [[11, 8], [3, 0]], matrix[[2, 0], [-1, 0]]
    assert_array Int32, [[[23, 22]], [[11, 10]]], cube[:reverse, 2, :new, [3, 2]]
    assert_array Int32, [[1, 3], [9, 11]], matrix[Bit[1, 0, 1], (1..).step(2)]
    assert_equal [0, 4], matrix[[], true].shape
  end

  on_each_device "at takes points, and slice keeps axes" do
    assert_array Int32, [1, 6, 6], matrix.at([0, 1, -2], Int64[1, 2, 2])
    assert_array Int32, [0, 5, 10], matrix.at(0..2, 0..-2)
    assert_array Int32, [[7]], matrix.slice(1, -1)
    assert_array Int32, [[1], [9]], matrix.slice([0, 2], 1)
  end

  on_each_device "views of views write through" do
    array = matrix
    rows = array[[2, 0], true]
    rows.transpose[[3, 1], 0] = [-1, -2]
    rows[rows.eq(2)].inplace * 50
    array.at([1], [0]).store(77)
    array[0, 0] = 42

    assert_array Int32, [[42, 1, 100, 3], [77, 5, 6, 7], [8, -2, 10, -1]], array
    assert_equal 42, rows[1, 0]
  end

  on_each_device "a view keeps the positions that its index had" do
    array = matrix
    index = Int32[1, 2].evaluate
    view = array[index]
    index.fill(0)
    index.free

    assert_array Int32, [1, 2], view
  end

  on_each_device "a result keeps the values that it gathered" do
    array = DFloat.new(100_000).seq.evaluate
    doubled = array[[5, 99_999]] * 2
    copied = growth { array[5] = -1 }[:copied_bytes]

    assert_array DFloat, [10, 199_998], doubled
    assert_equal 16, copied
  end

  on_each_device "a permutation may be stored into its own array" do
    array = Int32.new(50_000).seq.evaluate
    order = Int32.new(50_000).seq(0, 7) % 50_000
    array[order] = array

    assert_equal Int32.new(50_000).seq, array[order]
  end

  on_each_device "the last write to a repeated position wins" do
    [Int8, SFloat, DComplex, Bit].each do |type|
      positions = (Int64.new(200_000).seq**2) % 101
      values = (Int32.new(200_000).seq % 3).cast_to(type)
      expected = Array.new(101, 0)
      positions.to_a.zip(values.to_a) { |position, value| expected[position] = value }
      array = type.zeros(101)
      array[positions] = values

      assert_equal expected, array.to_a
    end
  end

  on_each_device "a mask selects in row-major order" do
    array = matrix.transpose

    assert_array Int32, [8, 9, 10, 7, 11], array[array > 6]
    assert_array Int32, [0, 1], (matrix < 2).mask(matrix)
    assert_equal [[1], [0]], [1, 0].map { DFloat.cast(3)[Bit.cast(_1)].shape }
    assert_error(NArray::ShapeError, /empty/) { array[array > 99].min }
  end

  on_each_device "a number is stored through a mask in one pass, and cast" do
    array = matrix.evaluate
    mask = (array > 8).evaluate

    assert_equal 1, growth { array[mask] = 2.7 }[:launches]
    array[array < 2] = [-5, -6]

    assert_array Int32, [[-5, -6, 2, 3], [4, 5, 6, 7], [8, 2, 2, 2]], array
  end

  on_each_device "a mask writes through a view that has an element twice" do
    array = DFloat[1, 2, 3]
    array[[0, 0, 1]][Bit[1, 0, 0]] = 9

    assert_array DFloat, [9, 2, 3], array
  end

  on_each_device "a few elements of a large view need no table of offsets" do
    table = Int8.new(1000, 500).seq.evaluate
    counted = growth do
      assert_array Int8, [table[1, 0], table[0, 1]], table.transpose[[1, 1000]]
      assert_equal table[999, 3], table[Int32.new(1000).seq.reverse, true][0, 3]
    end

    assert_operator counted[:allocated_bytes], :<, 20_000
  end

  on_each_device "gathering rows fuses, and stores no offsets" do
    table = SFloat.new(1000, 500).seq.evaluate
    rows = table[Int32.new(4000).seq % 1000, true]

    assert_operator growth { assert_in_delta 4 * table.sum, rows.sum, 1e5 }[:allocated_bytes], :<, 100_000
  end

  on_each_device "scatter_add adds every value" do
    NUMBERS.each do |type|
      positions = (Int32.new(300).seq**2) % 7
      expected = Array.new(7) { 1 + positions.to_a.count(_1) }

      assert_equal expected, type.ones(7).scatter_add(positions, 1).to_a
    end

    assert_array Int32, [[0, 1, 2, 3], [4, 5, 6, 7], [19, 31, 43, 55]],
                 matrix.scatter_add([2, 2], true, [[1, 2, 3, 4], [10, 20, 30, 40]])
    assert_array Int32, [5, 6], Int32[0, 6].scatter_add(0, 5)
  end

  on_each_device "scatter_add of floats is accurate and repeats" do
    values = NMath.sin(DFloat.new(100_000).seq).evaluate
    bins = Int32.new(100_000).seq % 3
    first, second = Array.new(2) { DFloat.zeros(3).scatter_add(bins, values).to_a }

    assert_equal first, second
    3.times { assert_in_delta values[(_1..).step(3)].sum, first[_1], 1e-10 }
  end

  on_each_device "a bad index raises before anything is written" do
    array = matrix

    assert_error(IndexError, /index 7 .* axis 0 of shape \[3,4\]/) { array[[0, 7], true] = 1 }
    assert_error(IndexError, /index -13 /) { array.scatter_add([0, -13], 1) }
    assert_error(IndexError, /shape \[1,2\], not one axis/) { array[Int32[[0, 1]], true] }
    assert_error(IndexError, /mask of 2 elements/) { array[Bit[1, 0], true] }
    assert_error(NArray::ShapeError, /\[4\] does not fit shape \[3,4\]/) { array[Bit[1, 0, 1, 0]] = 1 }
    assert_error(NArray::ShapeError, /\[2\] does not broadcast to \[3\]/) { array[array > 8] = Int32[1, 2] }
    assert_error(NArray::ShapeError, /shapes \[1\] and \[2\]/) { array.at([0], [1, 2]) }
    assert_error(ArgumentError, /one for each axis/) { array.at([0]) }
    assert_error(TypeError, /true/) { array[[true, false]] }
    assert_equal matrix, array
  end
end
