# frozen_string_literal: true

require_relative "../test_helper"

class SearchingTest < CuriumTest
  on_each_device "searchsorted finds either side of equal elements" do
    REALS.each do |type|
      sorted = type[1, 3, 3, 7]

      assert_array Int32, [[0, 0, 1], [3, 3, 4]], sorted.searchsorted(type[[0, 1, 3], [4, 7, 9]])
      assert_array Int32, [0, 1, 3, 4], sorted.searchsorted([0, 1, 3, 7], side: :right)
      assert_equal 1, sorted.searchsorted(3)
    end
  end

  on_each_device "searchsorted agrees with bsearch at every length", signatures: false do
    [*0..9, 100, 1000].each do |length|
      elements = Array.new(length) { _1 / 2 * 2 }
      values = Array(-1..length)
      expected = values.map { |value| elements.bsearch_index { _1 >= value } || length }

      assert_array Int32, expected, Int32.cast(elements).searchsorted(values)
    end
  end

  on_each_device "searchsorted compares values of other types as they are" do
    assert_array Int32, [2, 0], Int32[1, 2, 3].searchsorted([2.5, -0.5])
    assert_array Int32, [0, 1, 3], UInt8[0, 200, 255].searchsorted([-56, 200, 456])
    assert_equal [0, 2], [-1000, 1000].map { Int8[-5, 5].searchsorted(_1) }
    assert_array Int32, [0, 1], UInt64[2**62, (2**62) + 1].searchsorted(Int64[-1, (2**62) + 1])
    assert_equal 2, Int64[-1, 5].searchsorted((2**64) - 1)
    assert_equal 0, SFloat[0.7, 1].searchsorted(0.7)
  end

  on_each_device "NaN is found last, and the zeros are equal" do
    sorted = DFloat[-0.0, 0.0, INFINITY, NAN]

    assert_array Int32, [0, 0, 3], sorted.searchsorted([0.0, -0.0, -NAN])
    assert_array Int32, [2, 2, 4], sorted.searchsorted([0.0, -0.0, NAN], side: :right)
  end

  on_each_device "searchsorted refuses bad arguments" do
    assert_error(ArgumentError, /side is :middle/) { Int32[1].searchsorted(1, side: :middle) }
    assert_error(NArray::DimensionError, /shape \[1,1\]/) { Int32[[1]].searchsorted(1) }
    assert_error(TypeError, /not defined for DComplex/) { Int32[1].searchsorted(1i) }
  end

  on_each_device "unique gives what is asked for, in NumPy's order" do
    REALS.each do |type|
      matrix = type[[4, 9, 1], [1, 4, 4]].transpose
      values, first, inverse, counts = matrix.unique(return_index: true, return_inverse: true, return_counts: true)

      assert_array type, type[1, 4, 9].to_a, values
      assert_array Int32, [1, 0, 2], first
      assert_array Int32, [[1, 0], [2, 1], [0, 1]], inverse
      assert_array Int32, [2, 3, 1], counts
      assert_equal values, matrix.unique
      assert_equal [values, counts], matrix.unique(return_counts: true)
    end
  end

  on_each_device "unique has one NaN and one zero" do
    values, inverse, counts = SFloat[NAN, 0.0, -NAN, -0.0, 2].unique(return_inverse: true, return_counts: true)

    assert_array SFloat, [0.0, 2.0, NAN], values
    assert_equal [[2, 0, 2, 0, 1], [2, 1, 2]], [inverse.to_a, counts.to_a]
  end

  on_each_device "unique of one element and of none" do
    options = { return_index: true, return_inverse: true, return_counts: true }

    assert_equal [[7], [0], [0], [1]], Int8.cast(7).unique(**options).map(&:to_a)
    assert_equal [[0], [0], [2, 0], [0]], DFloat.new(2, 0).unique(**options).map(&:shape)
  end

  on_each_device "unique agrees with tally", signatures: false do
    random = ::Random.new(3)
    elements = Array.new(70_000) { random.rand(-3000..3000) }

    assert_equal elements.tally.sort.transpose, Int16.cast(elements).unique(return_counts: true).map(&:to_a)
  end

  on_each_device "a scope frees every result of unique" do
    results = nil
    Curium.scope { (results = Int32[1, 1].unique(return_index: true, return_counts: true)).size }

    results.each { |result| assert_raises(UnallocatedError) { result.to_a } }
  end
end
