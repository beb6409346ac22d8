# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgLeastSquaresTest < LinalgTestCase
  for_each_type "pinv, the rank and the subspaces agree on deficient matrices" do |type|
    [[3, 8, 6], [3, 6, 8], [4, 9, 4], [4, 4, 9]].each do |rank, m, n|
      a = of_rank(type, rank, m, n)
      inverse = Linalg.pinv(a)
      range = Linalg.orth(a)
      null = Linalg.null_space(a)

      assert_equal [rank, [m, rank], [n, n - rank]], [Linalg.matrix_rank(a), range.shape, null.shape]
      assert_near a, a.dot(inverse).dot(a)
      assert_near range.dot(adjoint(range)), a.dot(inverse)
      assert_near type.eye(n), inverse.dot(a) + (rank < n ? null.dot(adjoint(null)) : 0)
    end
  end

  for_each_type "lstsq gives the shortest of the best solutions" do |type|
    [[4, 9, 4], [4, 4, 9], [2, 9, 4], [5, 5, 5]].each do |rank, m, n|
      a = of_rank(type, rank, m, n)
      b = random(type, m, 2)
      x, residuals, found_rank, s = Linalg.lstsq(a, b)

      assert_near Linalg.pinv(a).dot(b), x
      assert_near Linalg.svdvals(a), s
      assert_equal [rank, m > n && rank == n ? [2] : [0]], [found_rank, residuals.shape]
      assert_near ((a.dot(x) - b).abs**2).sum(axis: 0), residuals unless residuals.empty?
    end
  end

  on_each_device "lstsq fits a line" do
    x, residual, rank, = Linalg.lstsq([[0, 1], [1, 1], [2, 1], [3, 1]], [-1, 0.2, 0.9, 2.1], driver: "lsd")

    assert_near DFloat[1, -0.95], x
    assert_close [0.05, 2], [residual, rank], 1e-13
  end

  on_each_device "thresholds decide which singular values count" do
    a = DFloat[[100, 0], [0, 1]]

    assert_equal [2, 1, 0], [nil, 1, 100].map { Linalg.matrix_rank(a, tol: _1) }
    assert_near DFloat[[0.01, 0], [0, 0]], Linalg.pinv(a, rcond: 0.1)
    assert_shapes [[2, 1], [2, 1], [2, 2]],
                  [Linalg.orth(a, rcond: 0.1), Linalg.null_space(a, rcond: 0.1), Linalg.orth(a, rcond: -1)]
    assert_equal 1, Linalg.lstsq(a, [1, 1], rcond: 0.1)[2]
    assert_equal [1, 0, 1, 0], [[0, 2], [0, 0], 5, DFloat.zeros(2, 2)].map { Linalg.matrix_rank(_1) }
    assert_array DFloat, [[0], [0]], Linalg.pinv([[0, 0]])
  end

  on_each_device "a tall matrix in single precision keeps its rank, and gains none" do
    x = SFloat.linspace(0, 1000, 50_000)
    a = SFloat.column_stack([x.new_ones, x])
    y = (x * 3) + 200

    assert_close [200, 3] * 2, Linalg.lstsq(a, y).first.to_a + Linalg.pinv(a).dot(y).to_a, 1e-2
    assert_equal 2, Linalg.matrix_rank(SFloat.column_stack([x.new_ones, x, y]))
  end
end
