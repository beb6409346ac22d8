# frozen_string_literal: true

require_relative "../test_helper"

class IterationTest < CuriumTest
  def view = Int32[[1, 3], [2, 4]].transpose

  on_each_device "each visits the elements in row-major order" do
    array = view
    seen = []

    assert_same(array, array.each { seen << _1 })
    assert_equal [1, 2, 3, 4], seen
    assert_equal [[1, 0], [1.5], []], [Bit[1, 0], HFloat.cast(1.5), DFloat.zeros(2, 0)].map { _1.each.to_a }
  end

  on_each_device "each makes one pass, whatever the size", signatures: false do
    array = DFloat.new(10_000).seq

    assert_equal 1, growth { assert_equal 49_995_000, array.each.sum }[:launches]
  end

  on_each_device "each_with_index gives an index for each axis" do
    assert_equal [[1, 0, 0], [2, 0, 1], [3, 1, 0], [4, 1, 1]], view.each_with_index.to_a
    assert_equal [[7, 0]], Int8.cast(7).each_with_index.to_a
  end

  on_each_device "each_over_axis gives views, or a vector's elements" do
    assert_equal [[1, 3], [2, 4]], view.each_over_axis(-1).map(&:to_a)
    assert_equal [1, 2], Int8[1, 2].each_over_axis.to_a
    assert_array Int32, [[0, 2], [0, 4]], view.each_over_axis { _1[0] = 0 }
    assert_raises(ArgumentError) { view.each_over_axis(2) { flunk } }
  end

  on_each_device "map keeps the type, and writes into an inplace receiver" do
    assert_array Int32, [[1, 3], [4, 6]], view.map { _1 * 1.5 }
    assert_array BFloat, [2], BFloat[1].map { _1 + 1 }
    assert_array(Int32, [[1, 3], [13, 15]], view.map_with_index { |x, row, column| x + (10 * row) + column })
    assert_array(Int32, [[0, 0], [0, 0]], view.tap { |array| array.inplace.map { 0 } })
  end

  on_each_device "a map that fails changes nothing", signatures: false do
    array = view.inplace!

    assert_error(TypeError, /\[4\] cannot be an element of Int32/) { array.map { _1 < 4 ? 0 : [_1] } }
    assert_array Int32, [[1, 2], [3, 4]], array
  end

  on_each_device "format_to_a gives nested Strings" do
    assert_equal [%w[01 02], %w[03 04]], view.format_to_a("%02d")
    assert_equal %w[1e+20 nan], DFloat[1e20, NAN].format
  end
end
