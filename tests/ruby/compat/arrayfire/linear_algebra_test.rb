# frozen_string_literal: true

require_relative "../../support/array_fire_test_case"

class ArrayFireLinearAlgebraTest < ArrayFireTestCase
  on_each_device "matmul is column-major, with two arguments or four" do
    a = af([2, 2], [12, 21, -61, 48])
    b = af([2, 2], [-15, 41, 30, 7])

    assert_equal [-2681, 1653, -67, 966], BLAS.matmul(a, b).elements
    assert_equal BLAS.matmul(a, b), BLAS.matmul(a, b, :AF_MAT_NONE, :AF_MAT_NONE)
    assert_af [2, 2], [35, 44, 44, 56], BLAS.matmul(wide, wide, :AF_MAT_NONE, :AF_MAT_TRANS)
    assert_af [1, 1, 2], [5, 25], af([2, 1, 2], [1, 2, 3, 4]).then { BLAS.matmul(_1, _1, :AF_MAT_TRANS, :AF_MAT_NONE) }
    assert_error(ArgumentError, /\[2, 3\] and \[2, 3\] do not align/) { BLAS.matmul(wide, wide) }
    assert_error(ArgumentError, /not :AF_MAT_UPPER/) { BLAS.matmul(a, b, :AF_MAT_UPPER, :AF_MAT_NONE) }
  end

  on_each_device "dot and transpose" do
    z = af([2], [1i, 2], :c64)

    assert_af [1], [3], BLAS.dot(z, z)
    assert_af [1], [5], BLAS.dot(z, z, :AF_MAT_CONJ, :AF_MAT_NONE)
    assert_af [1], [5], BLAS.matmul(z, z, :AF_MAT_CTRANS, :AF_MAT_NONE)
    assert_af [3, 2], [1, 3, 5, 2, 4, 6], BLAS.transpose(wide)
    assert_equal BLAS.transpose(wide), wide.tap { BLAS.transpose_inplace(_1) }
    assert_error(ArgumentError, /two columns of one length/) { BLAS.dot(wide, wide) }
  end

  on_each_device "the factors multiply back" do
    u, s, vt = LAPACK.svd(wide)
    q, r, tau = LAPACK.qr(wide)
    lower, upper, rows = LAPACK.lu(af([3, 3], [1, 0, 4, 2, 1, 0, 0, 0, 1]))
    scaled = Data.join(1, u * BLAS.transpose(s), Data.constant(1, [2], 0))

    [BLAS.matmul(scaled, vt), BLAS.matmul(q, r)].each { assert_af [2, 3], wide.elements, _1 }
    assert_equal [[2], [2, 0, 1]], [tau.dims, rows.elements]
    assert_af [3, 3], [4, 1, 0, 0, 2, 1, 1, 0, 0], BLAS.matmul(lower, upper)
  end

  on_each_device "cholesky reports the minor that fails" do
    assert_equal [af([2, 2], [2, 0, 1, 3]), 0], LAPACK.cholesky(af([2, 2], [4, 0, 2, 10]))
    assert_equal [af([2, 2], [2, 1, 0, 3]), 0], LAPACK.cholesky(af([2, 2], [4, 2, 0, 10]), false)
    assert_equal 2, LAPACK.cholesky(Data.diag_create(af([3], [1, -1, 1]), 0)).last
  end

  on_each_device "solvers and measures" do
    a = af([2, 2], [1, 3, 2, 4])
    factors = a.copy_array
    pivots = LAPACK.lu_inplace(factors)

    assert_af [2], [1, 2], LAPACK.solve(a, af([2], [5, 11]))
    assert_af [2], [1, 2], LAPACK.solve_lu(factors, af([2], [5, 11]), pivots)
    assert_af [1], [2], LAPACK.solve(af([2], [1, 1]), af([2], [1, 3]))
    assert_af [2, 2], [-2, 1.5, 1, -0.5], LAPACK.inverse(a)
    assert_close [-2, 30**0.5], [LAPACK.det(a), LAPACK.norm(a)], 1e-14
    assert_equal [2, 1], [LAPACK.rank(a), LAPACK.rank(af([2, 2], [1, 0, 0, 1e-4]))]
    assert_error(LinalgError, /singular/) { LAPACK.inverse(af([2, 2], [1, 2, 2, 4])) }
    assert_error(ArgumentError, /det: expected a matrix/) { LAPACK.det(af([1, 1, 2], [1, 2])) }
  end
end
