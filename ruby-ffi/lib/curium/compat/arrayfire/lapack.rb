# frozen_string_literal: true

module ArrayFire
  # Factorisations and solvers, for one matrix.
  module LAPACK
    RANK_TOLERANCE = 1e-3
    private_constant :RANK_TOLERANCE

    class << self
      # @return [Array<Af_Array>] +u+, +s+ and +vt+
      def svd(array)
        s, u, vt = Curium::Linalg.svd(Grid.matrix(array, :svd))
        [u, s, vt].map { Grid.wrap(_1) }
      end

      # @return [Array<Af_Array>] +lower+, +upper+, and for each row of their product, which row of the array it is
      def lu(array)
        permutation, lower, upper = Curium::Linalg.lu(Grid.matrix(array, :lu))
        [lower, upper, permutation.abs.argmax(axis: 0)].map { Grid.wrap(_1) }
      end

      # Replaces the array with both its factors.
      # @return [Af_Array] LAPACK's pivots, for {solve_lu}
      def lu_inplace(array)
        factors, pivots = Curium::Linalg.lu_fact(Grid.matrix(array, :lu_inplace))
        Grid.assign(array, factors)
        Grid.wrap(pivots)
      end

      # @return [Array<Af_Array>] +q+, +r+, and the scales of the reflectors
      def qr(array)
        matrix = Grid.matrix(array, :qr)
        [*Curium::Linalg.qr(matrix), Curium::Linalg.qr(matrix, mode: "raw").last].map { Grid.wrap(_1) }
      end

      # @return [Array(Af_Array, Integer)] the factor and 0; or NaN, and the order of the first leading minor that is
      #   not positive
      def cholesky(array, is_upper = true) # rubocop:disable Style/OptionalBooleanParameter
        matrix = Grid.matrix(array, :cholesky)
        factor = factor_of(matrix, is_upper)
        return [Grid.wrap(factor), 0] if factor

        order = (1..matrix.shape.first).bsearch { !factor_of(matrix[0..._1, 0..._1], is_upper) }
        [Grid.wrap(matrix * Float::NAN), order]
      end

      # @return [Af_Array] the solution; for a matrix that is not square, by least squares
      def solve(left, right)
        a, b = [left, right].map { Grid.matrix(_1, :solve) }
        Grid.wrap(a.shape.uniq.one? ? Curium::Linalg.solve(a, b) : Curium::Linalg.lstsq(a, b).first)
      end

      # Solves with what {lu_inplace} made.
      # @return [Af_Array]
      def solve_lu(factors, right, pivots)
        lu, b = [factors, right].map { Grid.matrix(_1, :solve_lu) }
        Grid.wrap(Curium::Linalg.lu_solve(lu, Grid.of(pivots).flatten, b))
      end

      # @return [Af_Array]
      def inverse(array) = Grid.wrap(Curium::Linalg.inv(Grid.matrix(array, :inverse)))

      # @return [Integer] how many singular values exceed 0.001
      def rank(array) = Curium::Linalg.matrix_rank(Grid.matrix(array, :rank), tol: RANK_TOLERANCE)

      # @return [Float, Complex]
      def det(array) = Curium::Linalg.det(Grid.matrix(array, :det))

      # @return [Float] the root of the sum of squares
      def norm(array) = Curium::Linalg.norm(Grid.of(array))

      def is_lapack_available = true # rubocop:disable Naming/PredicateName

      private

      def factor_of(matrix, is_upper)
        Curium::Linalg.cholesky(matrix, uplo: is_upper ? "U" : "L")
      rescue Curium::LinalgError
        nil
      end
    end
  end
end
