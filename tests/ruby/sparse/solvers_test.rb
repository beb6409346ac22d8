# frozen_string_literal: true

require "timeout"
require_relative "../support/sparse_test_case"

class SparseSolversTest < SparseTestCase
  SQUARE = %i[cg bicgstab gmres].freeze
  ALL = [*SQUARE, :lsqr].freeze

  on_each_device "each method solves a definite system of each type, with and without Jacobi" do
    ALL.product(spread_of_values, [nil, :jacobi]) do |name, type, preconditioner|
      a = definite(type)
      b = numbers(type, 36)
      x = Sparse.public_send(name, a, b, rtol: 1e-12, preconditioner:)

      assert_instance_of type, x
      assert_as_numpy "np.linalg.solve(a, b)", x, a: a.to_dense, b:, tolerance: (type::EPSILON < 1e-10 ? 1e-9 : 1e-4)
    end
  end

  on_each_device "a system's scale changes no bit of its solution" do
    a = poisson(4).cast_to(SFloat)
    b = numbers(SFloat, 16)

    ALL.product([2.0**-90, 2.0**90]) do |name, scale|
      assert_equal Sparse.public_send(name, a, b), Sparse.public_send(name, a * scale, b * scale), [name, scale].inspect
    end
  end

  on_each_device "all but cg solve one that is not symmetric" do
    a = poisson(6) + Sparse.diags([0.7, -0.7], [1, -6], shape: [36, 36])
    b = numbers(DFloat, 36)

    [Sparse.bicgstab(a, b), Sparse.gmres(a, b), Sparse.gmres(a, b, restart: 3), Sparse.lsqr(a, b)].each do |x|
      assert_operator Linalg.norm(a.dot(x) - b), :<=, 1e-5 * Linalg.norm(b)
    end
    assert_equal [0, 0, 1], Sparse.gmres(Sparse.cast([[0, 0, 1], [1, 0, 0], [0, 1, 0]]), [1, 0, 0]).round(9).to_a
  end

  on_each_device "lsqr gives least squares, the shortest solution, and a damped one" do
    [holey(DFloat, 30, 8), holey(DComplex, 8, 30)].each do |a|
      b = numbers(a.class, a.shape.first)
      x, damped = [0, 0.5].map { Sparse.lsqr(Sparse.cast(a), b, damp: _1, rtol: 1e-12) }

      assert_as_numpy "np.linalg.lstsq(a, b, rcond=None)[0]", x, a:, b:, tolerance: 1e-8
      assert_as_numpy "np.linalg.solve(a.conj().T @ a + np.eye(a.shape[1]) / 4, a.conj().T @ b)", damped,
                      a:, b:, tolerance: 1e-8
    end
  end

  on_each_device "a user's preconditioner is a matrix, a callable or a block" do
    a = definite(DFloat)
    b = numbers(DFloat, 36)
    inverse = Linalg.inv(a.to_dense)
    expected = inverse.dot(b).to_a

    SQUARE.product([inverse, Sparse.cast(inverse), ->(r) { inverse.dot(r) }]) do |name, preconditioner|
      assert_close expected, Sparse.public_send(name, a, b, maxiter: 1, preconditioner:).to_a, 1e-9, floor: 1
    end
    assert_close expected, Sparse.lsqr(a, b, maxiter: 1) { inverse.dot(inverse.dot(_1)) }.to_a, 1e-9, floor: 1
    assert_error(NArray::ShapeError, /preconditioner's result has shape \[2\]/) { Sparse.cg(a, b) { [1, 2] } }
  end

  on_each_device "no scale overflows, a solution is kept, and zeros give zeros" do
    a = poisson(4, SFloat)
    x = numbers(SFloat, 16)

    ALL.each do |name|
      [1e30, 1e-30].each do |scale|
        assert_close x.to_a, (Sparse.public_send(name, a, a.dot(x) * scale) / scale).to_a, 1e-3, floor: 1
      end
      assert_equal x, Sparse.public_send(name, a, a.dot(x), x0: x, maxiter: 0)
      assert_equal x.new_zeros, Sparse.public_send(name, a, x.new_zeros, x0: x)
      assert_empty Sparse.public_send(name, Sparse.eye(0), [])
    end
  end

  on_each_device "single precision stops at what rounding allows, and repeats" do
    a = poisson(60, SFloat)
    first, second = Array.new(2) { Sparse.cg(a, SFloat.ones(3600), rtol: 0) }

    assert_equal first, second
    assert_close Sparse.cg(a.cast_to(DFloat), DFloat.ones(3600), rtol: 1e-10).to_a, first.to_a, 1e-4
  end

  on_each_device "a failure raises with the residual" do
    singular = Sparse.diags([1, 0, 2])

    ALL.each do |name|
      assert_error(LinalgError, /\A#{name}: no convergence in 2 iterations: the residual is \d.*tolerance/) do
        Sparse.public_send(name, poisson(9), numbers(DFloat, 81), maxiter: 2)
      end
      assert_error(LinalgError, /not finite/) { Sparse.public_send(name, singular, [1, NAN, 1]) }
    end
    SQUARE.each do |name|
      assert_error(LinalgError, /the residual is/) do
        Sparse.public_send(name, singular, [1, 1, 1])
      end
    end
  end

  on_each_device "bad arguments are refused", signatures: false do
    a = poisson(2)

    assert_error(NArray::ShapeError, /not square/) { Sparse.cg(Sparse.eye(2, 3), [1, 1]) }
    assert_error(NArray::ShapeError, /right side has shape \[3\].*needs \[4\]/) { Sparse.gmres(a, [1, 1, 1]) }
    assert_error(ArgumentError, /at least 0/) { Sparse.cg(a, [1] * 4, rtol: -1) }
    assert_error(TypeError, /expected a Curium::Sparse, not Curium::DFloat/) { Sparse.cg(a.to_dense, [1] * 4) }
    assert_error(TypeError, /must be :jacobi/) { Sparse.cg(a, [1] * 4, preconditioner: :ilu) }
    assert_error(ArgumentError, /SA gives/) { Sparse.eigsh(a, 1, which: "SM") }
    assert_error(ArgumentError, /cannot find 5 eigenvalues/) { Sparse.eigsh(a, 5) }
    assert_error(LinalgError, /not symmetric/) { Sparse.eigsh(Sparse.eye(90, offset: 1), 1) }
    assert_error(LinalgError, /no convergence in 1 restarts.*residual/) { Sparse.eigsh(poisson(30), maxiter: 1) }
  end

  on_cpu "a timeout ends a solve", signatures: false do
    a = poisson(300) - (Sparse.eye(90_000) * 3.9)

    assert_raises(Timeout::Error) { Timeout.timeout(0.1) { Sparse.gmres(a, DFloat.ones(90_000), restart: 2, rtol: 0) } }
  end

  on_each_device "eigsh finds each end of a spectrum, with its repeats" do
    shifted = poisson(12) - (Sparse.eye(144) * 4.1)
    { "SA" => "w[:6]", "LA" => "w[-6:]", "LM" => "np.sort(w[np.argsort(-abs(w))[:6]])" }.each do |which, chosen|
      [shifted, shifted.cast_to(SFloat), definite(DComplex, 10), poisson(3)].each do |a|
        assert_eigenpairs a, "(lambda w: #{chosen})(np.linalg.eigvalsh(a))", *Sparse.eigsh(a, which:)
      end
    end
  end

  on_each_device "eigsh finds an eigenvalue that repeats many times, and zeros" do
    blocks = Sparse.kron(Sparse.eye(5), poisson(5))

    assert_eigenpairs blocks, "np.linalg.eigvalsh(a)[-7:]", *Sparse.eigsh(blocks, k: 7)
    [Sparse.eye(100), Sparse.eye(100) * 0].each { assert_eigenpairs _1, "np.diag(a)[:3]", *Sparse.eigsh(_1, 3) }
  end

  on_each_device "lsqr attends to a short column beside a long one" do
    assert_close [0, 1], Sparse.lsqr(Sparse.cast([[1e7, 0], [0, 1]]), DFloat[0, 1]).to_a, 1e-9, floor: 1
    rows = DFloat.cast(Array.new(100) { [(_1 * 37 % 100) * 1e5, _1 % 2, 1] })

    assert_close [1e-7, 2, 3], Sparse.lsqr(Sparse.cast(rows), rows.dot(DFloat[1e-7, 2, 3])).to_a, 1e-4
  end

  on_each_device "a matrix of stored zeros is not taken for one that overflows" do
    assert_array DFloat, [0] * 100, Sparse.lsqr(Sparse.cast(DFloat.eye(100)) * 0, DFloat.ones(100))
  end

  on_each_device "a recorded solve may be preconditioned by another", signatures: false do
    a = Sparse.cast([[4.0, 1], [1, 3]])
    solve = Curium.compile { |b| Sparse.cg(a, b, maxiter: 4) { Sparse.cg(a, _1, maxiter: 4, rtol: 1e-12) } }

    [[1, 2], [0, 0]].each { assert_close _1, a.dot(solve.call(DFloat.cast(_1))).to_a, 1e-9, floor: 1 }
  end

  private

  def spread_of_values = Curium.device.cpu? ? VALUE_TYPES : [SFloat, DComplex]

  def definite(type, side = 6)
    size = side * side
    a = poisson(side) + Sparse.diags(DFloat.new(size).seq / 7)
    (COMPLEXES.include?(type) ? a + Sparse.diags([0.3i, -0.3i], [2, -2], shape: [size, size]) : a).cast_to(type)
  end

  def assert_eigenpairs(matrix, code, values, vectors)
    tolerance = values.is_a?(SFloat) ? 1e-4 : 1e-11

    assert_as_numpy code, values, a: matrix.to_dense, tolerance: tolerance
    assert_operator (matrix.dot(vectors) - (vectors * values)).abs.max, :<, 10 * tolerance
    assert_operator (vectors.transpose.conj.dot(vectors) - DFloat.eye(values.size)).abs.max, :<, tolerance
  end
end
