# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgSystemsTest < LinalgTestCase
  for_each_type "solve and inv leave a small residual" do |type|
    SIZES.each do |n|
      a = invertible(type, n)
      vector = random(type, n)
      matrix = random(type, n, 3)

      assert_near vector, a.dot(Linalg.solve(a, vector))
      assert_near matrix, a.dot(Linalg.solve(a, matrix))
      assert_near type.eye(n), a.dot(Linalg.inv(a))
    end
  end

  for_each_type "lu_solve and lu_inv use the factors" do |type|
    a = invertible(type, 7)
    b = random(type, 7, 2)
    factors = Linalg.lu_fact(a)
    { "N" => a, "T" => a.transpose, "C" => adjoint(a) }.each do |trans, matrix|
      assert_near b, matrix.dot(Linalg.lu_solve(*factors, b, trans:))
    end
    assert_near b[true, 0], a.dot(Linalg.lu_solve(*factors, b[true, 0]))
    assert_near type.eye(7), a.dot(Linalg.lu_inv(*factors))
  end

  on_each_device "known answers" do
    assert_near DFloat[2, 3], Linalg.solve([[3, 1], [1, 2]], [9, 8], driver: "sym", uplo: "L")
    assert_near DFloat[[-2, 1], [1.5, -0.5]], Linalg.inv(Int32[[1, 2], [3, 4]], driver: "getrf")
    assert_in_delta(-2, Linalg.det([[1, 2], [3, 4]]), 1e-14)
    assert_equal [-1, 1], [Linalg.det([[0, 1], [1, 0]]), Linalg.det([[0, 1, 0], [0, 0, 1], [1, 0, 0]])]
    assert_close [Complex(-6, 4)], [Linalg.det(DComplex[[1i, 2], [3, 4]])], 1e-14
    assert_equal [1e20, 0, 0, 1], Linalg.inv([[1e-20, 0], [0, 1]]).to_a.flatten
  end

  on_each_device "slogdet holds what det cannot" do
    huge = DFloat.eye(3) * -1e200

    assert_equal(-INFINITY, Linalg.det(huge))
    assert_in_delta(-1, Linalg.det(DFloat[1e200, 1e200, -1e-200, 1e-200].diag), 1e-12)
    assert_close [-1, 600 * Math.log(10)], Linalg.slogdet(huge), 1e-14
    assert_close [Complex(-6, 4) / Math.sqrt(52), Math.log(52) / 2], Linalg.slogdet(DComplex[[1i, 2], [3, 4]]), 1e-14
  end

  on_each_device "det keeps its digits when the product passes through subnormal numbers" do
    [1e-160, 7e-164, 1e160, 1e160].permutation do |pivots|
      assert_close [7e-4], [Linalg.det(DFloat[*pivots].diag)], 1e-11, pivots.inspect
    end
    assert_close [7e-4i], [Linalg.det(DComplex[1e-160i, 7e-164, 1e160, 1e160].diag)], 1e-11
    assert_close [7.0], [Linalg.det(SFloat[*[1e-36] * 8, 7e-36, *[1e36] * 9].diag)], 1e-3
  end

  on_each_device "a singular matrix has a determinant and factors, but no inverse" do
    a = DFloat[[1, 2], [2, 4]]
    factors = Linalg.lu_fact(a)

    assert_equal "0.0", Linalg.det(a).to_s
    assert_equal [0, -INFINITY], Linalg.slogdet(a)
    assert_equal 0, Linalg.det(DFloat[1e300, 1e300, 0].diag)
    { inv: [a], solve: [a, [1, 2]], lu_inv: factors, lu_solve: [*factors, [1, 2]],
      matrix_power: [a, -1] }.each do |name, given|
      assert_error(Linalg::LapackError, /\A#{name}: the matrix is singular: the pivot in row 1 is 0/) do
        Linalg.public_send(name, *given)
      end
    end
  end

  on_each_device "pivots that would leave the matrix are refused" do
    lu = DFloat.eye(2)

    assert_error(IndexError, /lu_solve: the pivot 3 is not a row from 1 to 2/) { Linalg.lu_solve(lu, [3, 2], [1, 1]) }
    assert_error(IndexError, /the pivot 0 /) { Linalg.lu_inv(lu, [0, 1]) }
    assert_error(IndexError, /the pivot 4294967297 /) { Linalg.lu_inv(lu, Int64[(2**32) + 1, 2]) }
    assert_error(NArray::ShapeError, /need 2 pivots, but their shape is \[1\]/) { Linalg.lu_inv(lu, [1]) }
    assert_error(TypeError, /must be integers, not DFloat/) { Linalg.lu_inv(lu, [1.0, 2.0]) }
  end
end
