# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgEigenvaluesTest < LinalgTestCase
  for_each_type "eig gives left and right vectors of length 1" do |type|
    SIZES.each do |n|
      a = random(type, n, n)
      values, left, right = Linalg.eig(a, left: true)

      assert_instance_of complex_type(type), values
      assert_eigenvectors a, values, left, right
      assert_near values.abs.sort, Linalg.eigvals(a).abs.sort, slack: 300
    end
  end

  on_each_device "eig gives real vectors where it can, and nil for those not asked for" do
    rotation = DFloat[[0, -1], [1, 0]]

    assert_equal [DComplex, DFloat, DFloat], Linalg.eig([[2, 1], [0, 3]], left: true).map(&:class)
    assert_equal [DComplex, NilClass, DComplex], Linalg.eig(rotation).map(&:class)
    assert_shapes [[2], [2, 2], nil], Linalg.eig(rotation, left: true, right: false)
    assert_near DComplex[1i, -1i], Linalg.eigvals(rotation)
  end

  on_each_device "eig takes repeated eigenvalues and defective matrices" do
    [DFloat.eye(3), DFloat[[2, 1, 0], [0, 2, 1], [0, 0, 2]], DFloat[[0, 1], [0, 0]], DFloat.zeros(2, 2)].each do |a|
      assert_eigenvectors a, *Linalg.eig(a, left: true)
    end
    assert_equal 3, Linalg.matrix_rank(Linalg.eig(DFloat.eye(3), left: true)[1])
  end

  private

  def assert_eigenvectors(a, values, left, right)
    a, left, right = [a, left, right].map { values.class.cast(_1) }

    assert_near right * values, a.dot(right), slack: 100
    assert_near left * values.conj, adjoint(a).dot(left), slack: 300
    [left, right].each { assert_near real_type(values.class).ones(values.size), Linalg.norm(_1, axis: 0) }
  end
end
