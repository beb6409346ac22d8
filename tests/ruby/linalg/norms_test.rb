# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgNormsTest < LinalgTestCase
  on_each_device "vector norms" do
    { nil => 13, 2 => 13, 1 => 19, 0 => 3, "inf" => 12, :"-inf" => 0, INFINITY => 12, 3 => 1819**(1.0 / 3),
      0.5 => ((3**0.5) + 2 + (12**0.5))**2, -1 => 0 }.each do |ord, expected|
      assert_in_delta expected, Linalg.norm([3, -4, 0, 12], ord), 1e-13, "order #{ord}"
    end
    assert_in_delta 12.0 / 7, Linalg.norm([3, 4], -1), 1e-15
    assert_equal [13, 17], [nil, 1].map { Linalg.norm(SComplex[3 + 4i, 12], _1) }
  end

  on_each_device "matrix norms and condition numbers" do
    a = DFloat[[3, 0], [-4, 5]] # its singular values are the roots of 45 and 5
    { nil => 50**0.5, "fro" => 50**0.5, "nuc" => 80**0.5, 1 => 7, -1 => 5, 2 => 45**0.5, -2 => 5**0.5, "inf" => 9,
      "-inf" => 3 }.each { |ord, expected| assert_in_delta expected, Linalg.norm(a, ord), 1e-14, "order #{ord}" }
    { nil => 3, 2 => 3, -2 => 1.0 / 3, 1 => 4.2, "inf" => 4.2, "fro" => 10.0 / 3,
      :nuc => 16.0 / 3 }.each do |ord, expected|
      assert_in_delta expected, Linalg.cond(a, ord), 1e-14, "order #{ord}"
    end
    assert_equal [INFINITY] * 4, [nil, 1, "fro", "nuc"].map { Linalg.cond([[1, 0], [0, 0]], _1) }
  end

  on_each_device "norms along axes" do
    a = random(DFloat, 2, 3, 4)

    assert_near NMath.sqrt((a * a).sum(axis: 1)), Linalg.norm(a, axis: 1)
    assert_near a.abs.sum(axis: 2, keepdims: true), Linalg.norm(a, 1, axis: -1, keepdims: true)
    assert_in_delta Math.sqrt((a * a).sum), Linalg.norm(a), 1e-14
    assert_equal [1, 1, 1], Linalg.norm(a, keepdims: true).shape
    [nil, "nuc", 1, -2, "inf"].each do |ord|
      expected = DFloat.cast(Array.new(3) { Linalg.norm(a[true, _1, true].transpose, ord) })

      assert_near expected, Linalg.norm(a, ord, axis: [2, 0])
      assert_near expected.reshape(1, 3, 1), Linalg.norm(a, ord, axis: [-1, 0], keepdims: true)
    end
  end

  on_each_device "no square overflows or underflows" do
    { DFloat => [1e300, 1e-300], SFloat => [1e30, 1e-30], DComplex => [1e300] }.each do |type, scales|
      scales.product([[nil, 5], [3, 91**(1.0 / 3)]]).each do |scale, (ord, expected)|
        assert_in_epsilon expected * scale, Linalg.norm(type[3 * scale, 4 * scale], ord), 1e-6
      end
    end
    assert_equal [INFINITY, INFINITY, 0],
                 [Linalg.norm([INFINITY, 1]), Linalg.norm([INFINITY, 1], 3), Linalg.norm([0, 0], 3)]
    assert([nil, 1, 3, "inf", "-inf"].all? { Linalg.norm([1, NAN], _1).nan? })
  end

  on_cpu "an order must suit the axes" do
    assert_error(ArgumentError, /norm: a matrix has no norm of order 3/) { Linalg.norm([[1]], 3) }
    assert_error(ArgumentError, /cond: a matrix has no norm of order 0/) { Linalg.cond([[1]], 0) }
    assert_error(ArgumentError, /two axes, not 1/) { Linalg.norm([1], "fro") }
    assert_error(ArgumentError, /one axis or two, not 3/) { Linalg.norm([[[1]]], 1) }
    assert_error(ArgumentError, /ord must be a number.*not "max"/) { Linalg.norm([1], "max") }
    assert_error(ArgumentError, /the order is NaN/) { Linalg.norm([1], NAN) }
    assert_error(ArgumentError, /axes \[0,-2\] repeat/) { Linalg.norm([[1]], axis: [0, -2]) }
    assert_error(ArgumentError, /axis is empty/) { Linalg.norm([[1]], axis: []) }
    assert_raises(NArray::DimensionError) { Linalg.norm([1], axis: 1) }
  end
end
