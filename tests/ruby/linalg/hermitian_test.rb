# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgHermitianTest < LinalgTestCase
  for_each_type "cholesky reads one triangle, and its factor solves and inverts" do |type|
    SIZES.product(%w[U L]).each do |n, uplo|
      a = definite(type, n)
      b = random(type, n, 2)
      factor = Linalg.cholesky(one_triangle(a, uplo), uplo:)
      upper = uplo == "U" ? factor : adjoint(factor)
      packed = Linalg.cho_fact(one_triangle(a, uplo), uplo:)

      assert_near a, adjoint(upper).dot(upper)
      assert_equal upper.triu, upper
      assert_near b, a.dot(Linalg.cho_solve(packed, b, uplo:))
      assert_near type.eye(n), a.dot(Linalg.cho_inv(packed, uplo:))
    end
  end

  on_each_device "cho_fact keeps the other triangle" do
    assert_array DFloat, [[2, 1], [7, 3]], Linalg.cho_fact([[4, 2], [7, 10]])
    assert_array DFloat, [[2, 0], [1, 3]], Linalg.cholesky([[4, 7], [2, 10]], uplo: :l)
    assert_near DFloat[1, 1], Linalg.cho_solve([[2, 1], [7, 3]], [6, 12])
  end

  on_each_device "an indefinite matrix has no Cholesky factor" do
    %i[cholesky cho_fact].each do |name|
      assert_error(LinalgError, /#{name}: the matrix is not positive definite: its leading minor of order 2/) do
        Linalg.public_send(name, [[1, 2], [2, 1]])
      end
    end
    assert_error(LinalgError, /order 1/) { Linalg.cholesky([[0]]) }
    assert_error(LinalgError, /cho_inv: the matrix is singular/) { Linalg.cho_inv([[1, 2], [0, 0]]) }
  end

  for_each_type "solve_triangular reads one triangle, in any layout" do |type|
    whole = definite(type, 14)
    b = random(type, 7, 3)
    [whole[0..6, 0..6], whole[7.., 7..].transpose,
     whole[(0..) % 2, (0..) % 2]].product([true, false]).each do |a, lower|
      assert_near b, (lower ? a.tril : a.triu).dot(Linalg.solve_triangular(a, b, lower:))
    end
  end

  on_each_device "solve_triangular copies no view that BLAS can read" do
    whole = definite(DFloat, 100)
    b = random(DFloat, 90).evaluate
    [whole[0...90, 0...90], whole[10.., 10..].transpose].each do |a|
      assert_operator growth { Linalg.solve_triangular(a, b) }[:allocated_bytes], :<, a.byte_size / 10
    end
    assert_error(LinalgError, /singular: the pivot in row 1/) { Linalg.solve_triangular([[1, 2], [3, 0]], [1, 1]) }
  end
end
