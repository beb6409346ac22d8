# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgHermitianEigenvaluesTest < LinalgTestCase
  for_each_type "eigh reads one triangle, and gives ascending values" do |type|
    SIZES.product(%w[U L]).each do |n, uplo|
      a = hermitian(type, n)
      values, vectors = Linalg.eigh(one_triangle(a, uplo), uplo:)

      assert_array real_type(type), values.to_a.sort, values
      assert_near vectors * values, a.dot(vectors)
      assert_orthonormal vectors
      assert_near values, Linalg.eigvalsh(a, turbo: true)
    end
  end

  for_each_type "eigh takes a second matrix" do |type|
    a = hermitian(type, 7)
    b = definite(type, 7)
    [["U", nil, 7], ["L", 2..4, 3]].each do |uplo, vals_range, count|
      values, vectors = Linalg.eigh(one_triangle(a, uplo), one_triangle(b, uplo), uplo:, vals_range:)

      assert_near b.dot(vectors) * values, a.dot(vectors)
      assert_near type.eye(count), adjoint(vectors).dot(b).dot(vectors)
      assert_near values, Linalg.eigvalsh(a, b, vals_range:)
    end
  end

  on_each_device "vals_range counts from the least eigenvalue" do
    a = DFloat[40, 10, 30, 20].diag
    { 1..2 => [20, 30], 0...1 => [10], [1, 3] => [20, 30, 40], [0, 1, 2] => [10, 20, 30], (2..) => [30, 40],
      (2...) => [30, 40], -2..-1 => [30, 40], (..0) => [10], 0...0 => [] }.each do |vals_range, expected|
      values, vectors = Linalg.eigh(a, vals_range:)

      assert_equal [expected, [4, expected.size]], [values.to_a, vectors.shape]
    end
    assert_nil Linalg.eigh(a, vals_only: true).last
    [2..4, 3..1, -5..0].each do |vals_range|
      assert_error(RangeError, /among the 4 eigenvalues/) do
        Linalg.eigh(a, vals_range:)
      end
    end
  end

  on_each_device "the second matrix must match, and be definite" do
    assert_error(LinalgError, /eigh: the second matrix is not positive definite/) { Linalg.eigh([[1]], [[-1]]) }
    assert_error(NArray::ShapeError, /shapes \[1,1\] and \[2,2\]/) { Linalg.eigh([[1]], DFloat.eye(2)) }
  end
end
