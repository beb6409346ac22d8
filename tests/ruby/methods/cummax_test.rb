# frozen_string_literal: true

require_relative "../test_helper"

class CummaxTest < CuriumTest
  on_each_device "it is the greatest so far, along any axes", signatures: false do
    spread_of(REALS).product([[7], [3, 70], [300, 5], [2, 70_001], [70_001, 2]]) do |type, shape|
      array = type.cast((Int64.new(shape).seq * 7919 % 1009 * Int64.new(shape).seq / (shape.reduce(:*) * 10)) - 9)
      lines = array.reshape(nil, shape.last).to_a

      assert_array type, running(lines.flatten), array.cummax.flatten
      assert_equal lines.map { running(_1) }.flatten, array.cummax(axis: -1).to_a.flatten
      assert_equal lines.transpose.map { running(_1) }.transpose, array.cummax(axis: 0).to_a if shape.size > 1
    end
  end

  on_each_device "it skips NaN, unless the option is set" do
    array = SFloat[NAN, -1, NAN, -2, 3]

    assert_array SFloat, [NAN, -1, -1, -1, 3], array.cummax
    assert_array SFloat, [-1, NAN, NAN, NAN], array[1..].cummax(nan: true)
  end

  on_each_device "it is pending, works in place, and checks its arguments at the call" do
    array = Int32[2, 1, 3]

    assert_equal 0, growth { array.cummax }[:launches]
    assert_array Int32, [2, 2, 3], array.tap { _1.inplace.cummax }
    assert_error(TypeError, /cummax is not defined for DComplex/) { DComplex[1].cummax }
    assert_error(NArray::DimensionError, /cummax: axis 1/) { array.cummax(1) }
  end

  private

  def running(numbers) = numbers.each_with_object([]) { |number, maxima| maxima << [number, maxima.last || number].max }
end
