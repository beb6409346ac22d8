# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgStacksTest < LinalgTestCase
  # On a GPU the first two are batched, and the last goes matrix by matrix.
  STACKS = [[2, 3, 4], [40, 17], [2, 70]].freeze

  for_each_type "solve, inv and det take each matrix alone" do |type|
    STACKS.each do |*batch, n|
      a = invertible(type, *batch, n) / (3 * Math.sqrt(n))
      b = random(type, *batch, n, 2)
      last = a[*batch.map { -1 }, true, true]

      assert_near b, a.dot(Linalg.solve(a, b))
      assert_near b, a.dot(Linalg.inv(a)).dot(b)
      assert_equal batch, Linalg.det(a).shape
      assert_near type[Linalg.det(last)], type[Linalg.det(a)[-1]], slack: 300
    end
  end

  for_each_type "cholesky takes each matrix alone" do |type|
    STACKS.each do |*batch, n|
      a = definite(type, *batch, n)

      assert_near(a, Linalg.cholesky(a).then { adjoint(_1).dot(_1) })
      assert_near(a, Linalg.cholesky(a, uplo: "L").then { _1.dot(adjoint(_1)) })
    end
  end

  on_each_device "the two sides of solve broadcast" do
    a = invertible(DFloat, 3, 4)
    sides = random(DFloat, 2, 1, 4, 5)
    vectors = random(DFloat, 3, 4)
    times = ->(x) { a.dot(x.expand_dims(-1))[true, true, 0] }

    assert_near sides + DFloat.zeros(3, 1, 1), a.dot(Linalg.solve(a, sides))
    assert_near(sides, a[0, true, true].then { _1.dot(Linalg.solve(_1, sides)) })
    assert_near Linalg.inv(a[[0, 1, 2, 0], false]), Linalg.solve(a[[0, 1, 2, 0], false], DFloat.eye(4))
    assert_near vectors[[0, 0, 0], true].dup, times.call(Linalg.solve(a, vectors[0, true]))
    assert_error(NArray::ShapeError, /solve: the leading axes/) { Linalg.solve(a, random(DFloat, 2, 4, 1)) }
  end

  on_each_device "a failure names its matrix, and det goes on" do
    a = DFloat.ones(2, 3, 1, 1) * DFloat.eye(3)
    a[1, 2, true, true] = [[1, 2, 0], [2, 4, 0], [0, 0, 1]]

    assert_array DFloat, [[1, 1, 1], [1, 1, 0]], Linalg.det(a)
    assert_equal [[1, 1, 0], [0, 0, -INFINITY]], Linalg.slogdet(a).map { _1[1, true].to_a }
    assert_error(LinalgError, /inv: matrix \[1,2\] of the stack is singular/) { Linalg.inv(a) }
    assert_error(LinalgError, /matrix \[1,2\] of the stack is not positive definite.*order 2/) { Linalg.cholesky(a) }
    a[0, 1, 0, 0] = NAN

    assert_array DFloat, [[1, NAN, 1], [1, 1, 0]], Linalg.det(a)
    assert_error(LinalgError, /matrix \[0,1\] of the stack contains NaN/) { Linalg.svdvals(a) }
  end

  on_each_device "a stack may be longer than a grid" do
    scales = DFloat.new(70_000, 1, 1).seq(1)
    a = DFloat[[4, 2], [2, 2]] * scales

    assert_operator ((Linalg.inv(a) * scales) - DFloat[[0.5, -0.5], [-0.5, 1]]).abs.max(nan: true), :<, 1e-14
    assert_operator ((Linalg.cholesky(a) / NMath.sqrt(scales)) - DFloat[[2, 1], [0, 1]]).abs.max(nan: true), :<, 1e-14
  end

  on_each_device "the decompositions take stacks too" do
    a = random(DFloat, 2, 3, 5)
    s, u, vt = Linalg.svd(a, job: "S")
    symmetric = hermitian(DFloat, 3, 4)
    values, vectors = Linalg.eigh(symmetric)

    assert_near a, (u * s.expand_dims(1)).dot(vt)
    assert_near a, a.dot(Linalg.pinv(a)).dot(a)
    assert_array Int64, [3, 3], Linalg.matrix_rank(a)
    assert_near s[true, 0] / s[true, -1], Linalg.cond(a)
    assert_near vectors * values.expand_dims(1), symmetric.dot(vectors)
    assert_near symmetric.dot(symmetric), Linalg.matrix_power(symmetric, 2)
  end
end
