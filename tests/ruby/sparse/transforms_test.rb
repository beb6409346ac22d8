# frozen_string_literal: true

require_relative "../support/compile_test_case"
require_relative "../support/gradient_test_case"

class CompiledSparseTest < CompileTestCase
  on_each_device "whatever keeps a pattern is recorded", signatures: false do
    a = Sparse.cast(sample(0, 40, 30).then { _1 * (_1 > 1) })

    assert_replays(->(call) { [sample(call, 30), sample(call + 9, 40, 3), call + 0.5] }) do |x, y, scale|
      scaled = (a * x) + (scale * a)
      [a.dot(x), scaled.transpose.dot(y), y.transpose.dot(a), scaled.sum(0), scaled.diagonal(1), scaled.to_dense]
    end
  end

  on_each_device "a replay sees a write to the values, and another matrix in the variable", signatures: false do
    a = Sparse.eye(2)
    product = Curium.compile { a.dot(_1) }
    CALLS.times { product.call(DFloat[1, 2]) }
    a.data[0] = 5
    written = product.call(DFloat[1, 2])
    a = a.with_data([0, 1])

    assert_equal [[5, 2], [0, 2]], [written.to_a, product.call(DFloat[1, 2]).to_a]
    assert_equal 1, a.sum
  end

  on_each_device "a solver is recorded with a limit, and a replay that does not converge raises", signatures: false do
    a = Sparse.diags([-1, 5, -1], [-1, 0, 1], shape: [20, 20]).cast_to(SFloat)

    %i[cg bicgstab gmres lsqr].each do |name|
      assert_replays(lambda { |call|
                       [sample(call, 20)]
                     }, calls: 5) { Sparse.public_send(name, a, _1, rtol: 1e-3, maxiter: 14) }
    end
    assert_error(LinalgError, /cg: no convergence in 1 iterations/) do
      Curium.compile { Sparse.cg(a, _1, maxiter: 1) }.call(sample(1, 20)).to_a
    end
    assert_refused(/limit of at most 1000/, sample(1, 20)) { Sparse.cg(a, _1) }
  end

  on_each_device "finding a pattern is refused, and so is returning a matrix", signatures: false do
    a = Sparse.eye(2)

    assert_refused(/new sparse pattern, cannot be recorded/, DFloat[[1]]) { Sparse.cast(_1).sum }
    assert_refused(/new sparse pattern/, DFloat[1, 2]) { a.dot(a).dot(_1) }
    assert_refused(/inside a Curium::Sparse/, DFloat[1, 2]) { a * _1 }
  end
end

class SparseGradientsTest < GradientTestCase
  ROWS = [0, 0, 1, 2, 2, 0].freeze
  COLUMNS = [0, 2, 1, 0, 2, 2].freeze

  on_each_device "values and dense operands have derivatives", signatures: false do
    other = Sparse.cast([[1, 2, 0], [0, 0, 3], [4, 0, 5]])

    assert_derivatives(spread(6), spread(3, 2, seed: 2)) do |values, x|
      a = Sparse.from_triplets(ROWS, COLUMNS, values)
      [a.dot(x), x[true, 0].dot(a), (a * x[true, 1]).sum(1), (a + other).diagonal, a.dot(a + other).to_dense,
       (a * other)[[2, 0], true].sum, Sparse.kron(a, Sparse.diags(x[0, true])).sum(0)]
    end
  end

  on_each_device "a solution has those of the exact one", signatures: false do
    %i[bicgstab gmres].each do |name|
      assert_derivatives(spread(6), spread(3, seed: 2), order: name == :gmres ? 2 : 1) do |values, b|
        Sparse.public_send(name, Sparse.from_triplets(ROWS, COLUMNS, values) + (Sparse.eye(3) * 4), b, rtol: 0)
      end
    end
    assert_derivatives(spread(3, within: 3.0..4.0), spread(3, seed: 2), order: 1) do |diagonal, b|
      Sparse.cg(Sparse.diags([b[0], diagonal, b[0]], [-1, 0, 1], shape: [3, 3]), b, rtol: 0) { _1 / diagonal }
    end
  end

  on_each_device "what has none raises", signatures: false do
    [->(x) { Sparse.cast(x.diag).sum }, ->(x) { Sparse.diags(x).eliminate_zeros.sum },
     ->(x) { Sparse.lsqr(Sparse.eye(2), x).sum }, ->(x) { Sparse.eigsh(Sparse.diags(x), 1).first.sum }].each do |loss|
      assert_error(GradientError, /has no derivative/) { Curium.grad(&loss).call(DFloat[1, 2]) }
    end
  end
end
