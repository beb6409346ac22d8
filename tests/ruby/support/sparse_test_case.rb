# frozen_string_literal: true

require_relative "numpy_test_case"

# The base of the tests of Curium::Sparse.
class SparseTestCase < NumPyTestCase
  VALUE_TYPES = [SFloat, DFloat, SComplex, DComplex].freeze

  # @return [NArray] with about two thirds of its elements zero, and a row and a column of them
  def holey(type, rows, columns, seed: 1)
    dense = numbers(type, rows, columns, seed:) * (numbers(Int32, rows, columns, seed: seed + 50) > 2)
    dense[1, true] = dense[true, 0] = 0 if rows > 1 && columns > 1
    dense
  end

  # The five-point Laplacian of a square grid.
  def poisson(side, type = DFloat)
    line = Sparse.diags([-1, 2, -1], [-1, 0, 1], shape: [side, side])
    (Sparse.kron(line, Sparse.eye(side)) + Sparse.kron(Sparse.eye(side), line)).cast_to(type)
  end

  # Also holds its arrays to their rules.
  def assert_sparse(dense, matrix)
    rows, columns, = matrix.to_triplets.map(&:to_a)

    assert_equal [dense.class, dense.shape, dense.to_a], [matrix.dtype, matrix.shape, matrix.to_dense.to_a]
    assert_equal rows.zip(columns).uniq.sort, rows.zip(columns)
    assert_equal (0..dense.shape.first).map { |row| rows.count { _1 < row } }, matrix.indptr.to_a
  end
end
