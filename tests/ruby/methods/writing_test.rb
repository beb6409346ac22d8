# frozen_string_literal: true

require_relative "../test_helper"

class WritingTest < CuriumTest
  on_each_device "inplace writes each step of a chain into the array" do
    array = DFloat[1, 4]
    result = NMath.sqrt(array.inplace) * 2 + 1 # rubocop:disable Lint/AmbiguousOperatorPrecedence

    assert_array DFloat, [3, 5], array
    assert_equal [true, false], [result.inplace?, array.inplace?]
  end

  on_each_device "inplace works on the right of an operator, and through a view" do
    array = Int32[[1, 2], [3, 4]]
    result = Int32[10, 20] - array[true, 1].inplace

    assert_array Int32, [8, 16], result
    assert_array Int32, [[1, 8], [3, 16]], array
  end

  on_each_device "inplace leaves the array alone if the result has another type or shape" do
    array = Int32[1, 2]

    assert_array DFloat, [0.5, 1], array.inplace * 0.5
    assert_array Int32, [[2, 3], [3, 4]], array.inplace + Int32[[1], [2]]
    assert_array Bit, [0, 1], array.inplace > 1
    assert_array Int32, [1, 2], array
  end

  on_each_device "the inplace mark can be set and cleared" do
    array = Int32[1].inplace!

    assert_same array, array + 1
    refute_same array, array.out_of_place! + 1
    assert_array Int32, [2], array
  end

  on_each_device "an overlapping store acts as if the source were copied first", signatures: false do
    [6, 100_001].product([[1.., ..-2], [..-2, 1..], [0.., :reverse]]) do |length, (target, source)|
      elements = Array(0...length)
      array = Int32.cast(elements)
      array[target] = array[source]
      elements[target] = source == :reverse ? elements.reverse : elements[source]

      assert_equal elements, array.to_a
    end
  end

  on_each_device "an inplace sum with the array's own transpose is the out-of-place one" do
    array = Int32.new(1000, 1000).seq.evaluate
    expected = (array + array.transpose).evaluate

    assert_equal expected, array.inplace + array.transpose
    assert_equal expected, array
  end

  on_each_device "an inplace operation with the array's own row or reduction uses the old values" do
    array = DFloat[[1, 2], [3, 6]]

    assert_array DFloat, [[1, 1], [3, 3]], array.inplace / array[0, true]
    assert_array DFloat, [[-1, -1], [1, 1]], array.inplace - array.mean(0)
  end

  on_each_device "a long Array stored in a column is whole after another upload", signatures: false do
    column = Array(1..300_000)
    array = Int32.zeros(column.size, 2)
    array[true, 1] = column
    other = Int32.cast(column.reverse)

    assert_equal [column, column.reverse], [array[true, 1].to_a, other.to_a]
  end

  on_each_device "a new array cannot be read until it is written, and the rest of it is then zero" do
    array = Int32.new(3)

    assert_error(UnallocatedError, /unallocated/) { array + 1 }
    array[1] = 5

    assert_array Int32, [0, 5, 0], array
  end

  on_each_device "seq counts in row-major order through a view, without drift" do
    assert_array Int32, [[0, 2], [1, 3]], Int32.zeros(2, 2).tap { _1.transpose.seq }
    assert_array Int32, [0, 0, 1, 1], Int32.new(4).seq(0, 0.5)
    assert_equal 1_000_000, SFloat.new(10_000_001).seq(0, 0.1)[-1]
  end

  on_each_device "a frozen array refuses every write, through a view too" do
    array = Int32[1, 2].freeze
    [-> { array[0] = 9 }, -> { array.fill(9) }, -> { array.seq }, -> { array.inplace + 1 }, -> { array.free },
     -> { array[0..][0..].store(9) }, -> { Int32[1, 2][0..].freeze.inplace + 1 }]
      .each { assert_raises(FrozenError, &_1) }

    assert_array Int32, [1, 2], array
    assert_array Int32, [9, 9], array.dup.fill(9)
  end
end
