# frozen_string_literal: true

require_relative "../test_helper"

class FormulasTest < CuriumTest
  on_each_device "bounds that the type cannot hold keep their values" do
    assert_array UInt8, [1, 5, 200], UInt8[1, 5, 200].clip(-1, 300)
  end

  on_each_device "maximum leaves an operand that is marked inplace" do
    array = DFloat[1, 2]

    assert_array DFloat, [1.5, 2], DFloat.maximum(array.inplace, 1.5)
    assert_array DFloat, [1, 2], array
  end

  on_each_device "clip keeps the type and NaN" do
    REALS.each { assert_array _1, [2, 3, 4], _1[1, 3, 5].clip(2, 4) }

    assert_array Int32, [1, 2], Int32[1, 5].clip(nil, 2.0)
    assert_array DFloat, [NAN, 1, 5], DFloat[NAN, 0, 5].clip(1, NAN)
    assert_array DFloat, [[1, 2], [3, 3]], DFloat[[0], [9]].clip([1, 2], Int8[3])
    assert_empty DFloat.zeros(0, 3).clip(0, 1)
  end

  on_each_device "clip writes into an inplace receiver, unless its bounds cross" do
    array = DFloat[1, 5]

    assert_raises(NArray::OperationError) { array.inplace.clip(3, 2) }
    assert_raises(NArray::OperationError) { array.inplace.clip([2, 9], 3) }
    assert_raises(ArgumentError) { array.clip(nil, nil) }
    assert_array DFloat, [1, 5], array
    assert_array DFloat, [2, 3], array.tap { _1.inplace.clip(2, 3) }
  end

  on_each_device "divmod and modf give both parts" do
    assert_equal [[3, -3], [1, -1]], Int32[7, -7].inplace.divmod(Int32[2, 2].inplace).map(&:to_a)
    assert_equal [[3.5], [1]], DFloat[7].divmod(2).map(&:to_a)
    assert_equal [[-0.25, 0], [-1, INFINITY]], SFloat[-1.25, INFINITY].inplace.modf.map(&:to_a)
    assert_raises(ZeroDivisionError) { Int32[1].divmod(0) }
  end

  on_each_device "an inplace receiver gets the first of the two parts" do
    array = DFloat[7.5].evaluate

    assert_array DFloat, [1.5], array.inplace.divmod(2).last
    assert_array DFloat, [3], array.inplace.modf.last
    assert_array DFloat, [0.75], array
  end

  on_each_device "poly takes its coefficients from the constant term up, in one launch" do
    x = Int32[0, 2].evaluate.inplace!

    assert_equal 1, growth { x.poly(1, 2, 3).evaluate }[:launches]
    assert_array DFloat, [1, 18], x.poly(1, 2.5, 3)
    assert_array Int32, [5, 5], x.poly(5)
    assert_array Int32, [0, 2], x.poly
  end

  on_each_device "diff takes differences of any order" do
    array = Int32[[1, 4, 9, 16], [0, 0, 0, 1]]

    assert_array Int32, [[3, 5, 7], [0, 0, 1]], array.diff
    assert_array Int32, [[2, 2], [0, 1]], array.inplace.diff(2)
    assert_array Int32, [[-1, -4, -9, -15]], array.diff(axis: 0)
    assert_error(NArray::ShapeError, /order 4/) { array.diff(4) }
  end

  on_each_device "degrees and radians convert" do
    assert_array DFloat, [Math::PI], Int32[180].deg2rad
    assert_array DFloat, [180], DFloat[Math::PI].rad2deg
  end

  on_each_device "logseq fills with powers" do
    (FLOATS + [SComplex]).each { assert_in_delta 0, (_1.new(3).logseq(1, 2, 2) - [2, 8, 32]).abs.max, 1e-6 }

    assert_array DFloat, [[1, 10], [100, 1000]], DFloat.new(2, 2).logseq(0, 1)
  end

  on_each_device "the parts of complex numbers can be turned and written" do
    array = SComplex[Complex(1, 2), Complex(3, 4)]

    assert_array SComplex, [Complex(-2, 1), Complex(-4, 3)], array.im
    assert_array DFloat, [1], DFloat[1].im
    array.real = [5, 6]
    array[1..].imag = Int8[7]

    assert_array SComplex, [Complex(5, 2), Complex(6, 7)], array
  end
end
