# frozen_string_literal: true

module Curium
  # Linear systems, inverses and determinants. A matrix counts as singular when a pivot is exactly 0.
  module Linalg
    module_function

    # rubocop:disable Lint/UnusedMethodArgument -- numo-linalg-alt accepts and ignores these keywords too

    # Solves a linear system.
    # @param a [NArray] a square matrix, or a stack of them
    # @param b [NArray] a vector, a matrix, or a stack of matrices
    # @return [NArray] the +x+ of <tt>a x = b</tt>
    # @raise [LinalgError] if a matrix is singular
    def solve(a, b, driver: "gen", uplo: "U") = Core.array(:solve, [a, b])

    # @return [NArray] the inverse of a square matrix, or of each in a stack
    # @raise [LinalgError] if one is singular
    def inv(a, driver: "getrf", uplo: "U") = Core.array(:inv, [a])

    # rubocop:enable Lint/UnusedMethodArgument

    # @return [Numeric, NArray] the determinant of a square matrix, or of each in a stack
    def det(a) = Core.array(:det, [a]).extract

    # @return [Array(Numeric, Float), Array(NArray, NArray)] the determinant's sign, and the logarithm of its magnitude
    def slogdet(a) = Core.arrays(:slogdet, [a], wanted: 2).map(&:extract)

    # Solves <tt>a x = b</tt>, for a vector or a matrix, from one triangle of +a+.
    # @return [NArray]
    # @raise [LinalgError] for a 0 on the diagonal
    def solve_triangular(a, b, lower: false) = Core.array(:solve_triangular, [a, b], lower ? 1 : 0)

    # Solves with the results of {lu_fact}.
    # @param trans [String] "N" for the matrix, "T" for its transpose, or "C" for its conjugate transpose
    # @return [NArray]
    def lu_solve(lu, ipiv, b, trans: "N") = Core.array(:lu_solve, [lu, ipiv, b], *Options.choose(:lu_solve, trans:))

    # @return [NArray] the inverse, from the results of {lu_fact}
    def lu_inv(lu, ipiv) = Core.array(:lu_inv, [lu, ipiv])

    # Solves with the result of {cho_fact} or {cholesky}.
    # @return [NArray]
    def cho_solve(a, b, uplo: "U") = Core.array(:cho_solve, [a, b], *Options.choose(:cho_solve, uplo:))

    # @return [NArray] the whole inverse, from the result of {cho_fact} or {cholesky}
    def cho_inv(a, uplo: "U") = Core.array(:cho_inv, [a], *Options.choose(:cho_inv, uplo:))
  end
end
