# frozen_string_literal: true

require_relative "../test_helper"

class BasicIndexingTest < CuriumTest
  on_each_device "integers give an element, and count from the end if negative" do
    assert_equal [0, 6, 11, 8], [matrix[0, 0], matrix[1, 2], matrix[-1, -1], matrix[2, -4]]
  end

  on_each_device "one index counts through all the elements, of a view too" do
    assert_equal [7, 11, 4], [matrix[7], matrix[-1], matrix.transpose[1]]
    assert_array Int32, [4, 8, 1, 5], matrix.transpose[1..4]
  end

  on_each_device "every range takes what it takes from an Array", signatures: false do
    elements = Array(10..14)
    array = Int32.cast(elements)
    [nil, *-5..4].product([nil, *-5..4], [false, true], [1, 2, 3]) do |first, last, exclusive, step|
      next if (first.nil? && last.nil?) || (exclusive && last && (last % 5).zero?)

      range = Range.new(first, last, exclusive)

      assert_equal elements[range].each_slice(step).map(&:first), array[range.step(step)].to_a, "#{range} by #{step}"
    end
  end

  on_each_device "a negative step walks backwards" do
    assert_array Int32, [7, 5], matrix[1, 3.step(0, -2)]
    assert_array Int32, [11, 10, 9, 8], matrix[2, :reverse]
  end

  on_each_device "whole axes, new axes and the remaining axes have Numo's names" do
    cube = Int32.new(2, 3, 4).seq
    [true, nil, :*, :all].each { assert_array Int32, [1, 5, 9], cube[0, _1, 1] }
    [false, :~, :rest].each { assert_array Int32, [[3, 7, 11], [15, 19, 23]], cube[_1, 3] }
    %i[new -].each { assert_equal [1, 2, 1, 4], cube[_1, true, 1, _1, true].shape }
  end

  on_each_device "a view of a view writes through to the first array" do
    array = matrix
    array[1.., :reverse].transpose[(0..).step(2), -1] = [-1, -2]

    assert_array Int32, [[0, 1, 2, 3], [4, 5, 6, 7], [8, -2, 10, -1]], array
  end

  on_each_device "a view sees later writes, and outlives its array" do
    array = matrix + 1
    row = array[1, true]
    array[1, 1] = 0
    array = nil # rubocop:disable Lint/UselessAssignment -- so that it can be collected
    GC.start

    assert_array Int32, [5, 0, 7, 8], row
  end

  on_each_device "an assignment broadcasts and casts" do
    array = matrix
    array[0, true] = 9
    array[1.., 0..1] = DFloat[-1.9, 2.9]
    array[true, -1] = 20..22

    assert_array Int32, [[9, 9, 9, 20], [-1, 2, 6, 21], [-1, 2, 10, 22]], array
  end

  on_each_device "flatten writes through a transpose, and reshape and dup do not write through" do
    array = matrix
    array.transpose.flatten[1] = -1
    array.reshape(2, nil)[0, 0] = -2
    array.dup[0, 1] = -3

    assert_array Int32, [[0, 1], [-1, 5]], array[0..1, 0..1]
  end

  on_each_device "transpose, reverse and expand_dims rearrange the axes" do
    assert_array Int32, matrix.to_a.transpose, matrix.transpose
    assert_array Int32, matrix.to_a.map(&:reverse), matrix.reverse(-1)
    assert_equal [[4, 2, 3], [3, 1, 4]], [Int32.zeros(2, 3, 4).transpose(2, 0, 1).shape, matrix.expand_dims(1).shape]
    assert_equal [true, false, true], [matrix, matrix.transpose, matrix[1.., true]].map(&:contiguous?)
  end

  on_each_device "a large transpose is whole", signatures: false do
    [[33, 65], [257, 300], [1025, 3]].each do |shape|
      array = Int32.new(*shape).seq.evaluate

      assert_equal array.to_a.transpose, array.transpose.dup.to_a
    end
  end

  on_each_device "an array may have 32 axes" do
    array = Int32.new(*[1] * 26, *[2] * 6).seq.evaluate

    assert_equal Array.new(64) { format("%06b", _1).reverse.to_i(2) }, array.transpose.to_a.flatten
  end

  private

  def matrix = Int32[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]
end
