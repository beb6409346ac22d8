# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/element_model"

class ConversionTest < CuriumTest
  on_each_device "every cast wraps, saturates or rounds as the model does" do
    spread_of([Bit, *REALS]).product(spread_of(TYPES)) { |from, to| assert_cast from, to, ElementModel.samples(from) }
    COMPLEXES.permutation { |from, to| assert_cast from, to, [ElementModel.convert(from, 0.1 + 0.7i)] }
  end

  on_each_device "floats saturate at each integer type's limits, and NaN becomes 0" do
    assert_array Int32, [0, (2**31) - 1, -2**31], DFloat[NAN, INFINITY, -INFINITY].cast_to(Int32)
    [SFloat, DFloat].product(INTEGERS) do |from, to|
      limits = ElementModel.range(to).minmax.map(&:to_f)
      near = limits.flat_map { [_1.prev_float, _1, _1.next_float, _1 * 0.9999999, _1 * 2] }

      assert_cast(from, to, [*near, -0.9, 0.9].map { ElementModel.convert(from, _1) })
    end
  end

  on_each_device "16-bit floats round once, to even" do
    [HFloat, BFloat].each do |type|
      digits, least, greatest = ElementModel::FORMATS[type]
      half = 2.0**-digits
      ties = [1 + half, 1 + (3 * half), (1 - (half / 2)) * (2.0**greatest), 2.0**(least - digits - 1)]
      values = ties.flat_map { [_1.prev_float, _1, _1.next_float, -_1] }

      assert_cast DFloat, type, values
      assert_cast SFloat, type, ties
      assert_array(type, values.map { ElementModel.convert(type, _1) }, type.cast(values))
    end
  end

  on_each_device "a wide integer rounds once on its way to a float" do
    assert_cast Int32, BFloat, [(2**30) + (2**22) + 1]
    assert_cast Int64, SFloat, [(2**60) + (2**36) + 1]
  end

  on_each_device "a cast to the array's own type is the array, and any other is a copy" do
    array = Int32[1, 2]
    copy = array.cast_to(Int64)
    array[0] = 9

    assert_same array, Int32.cast(array)
    assert_array Int64, [1, 2], copy
  end

  on_each_device "a complex array does not lose its imaginary part silently" do
    assert_error(NArray::CastError, /DComplex to DFloat/) { DComplex[1i].cast_to(DFloat) }
    assert_error(RangeError, /not a real number/) { DFloat.new(1).fill(1i) }
  end

  on_each_device "an array of one element converts to a number" do
    assert_equal [2, 2.5, Complex(2.5, 0)], SFloat[[2.5]].then { [_1.to_i, _1.to_f, _1.to_c] }
    assert_error(TypeError, /\[2\] to Float/) { SFloat[1, 2].to_f }
  end

  private

  def assert_cast(from, to, elements)
    assert_close elements.flat_map { ElementModel.convert(to, _1).rect },
                 from.cast(elements).cast_to(to).to_a.flat_map(&:rect), 0, "#{from} to #{to}"
  end
end
