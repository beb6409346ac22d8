# frozen_string_literal: true

module Curium
  # Singular values. Those up to +rcond+ times the greatest count as 0; docs/linalg.md has its default.
  module Linalg
    module_function

    # The singular value decomposition.
    # @param a [NArray] a matrix, or a stack of them
    # @param driver [String, nil] "svd" or "sdd", for LAPACK's gesvd or gesdd; by default, the first on the CPU alone
    # @param job [String] "A" for all the vectors, "S" for those that have a singular value, or "N" for none
    # @return [Array(NArray, NArray, NArray)] the +s+, +u+ and +vt+ of <tt>a = u diag(s) vt</tt>; nil for no vectors
    def svd(a, driver: nil, job: "A")
      Core.arrays(:svd, [a], *Options.choose(:svd, job:), Options.driver(:svd, driver, a), wanted: 3)
    end

    # @return [NArray] the singular values, from the greatest
    def svdvals(a, driver: "sdd") = Linalg.svd(a, driver:, job: "N").first

    # @return [NArray] the pseudo-inverse of a matrix, or of each in a stack
    def pinv(a, driver: nil, rcond: nil)
      Core.array(:pinv, [a], Options.threshold(:pinv, :rcond, rcond), Options.driver(:pinv, driver, a))
    end

    # @return [NArray] orthonormal columns that span the range
    def orth(a, rcond: nil) = Core.array(:orth, [a], Options.threshold(:orth, :rcond, rcond))

    # @return [NArray] orthonormal columns that span the null space
    def null_space(a, rcond: nil) = Core.array(:null_space, [a], Options.threshold(:null_space, :rcond, rcond))

    # @param tol [Numeric, nil] the greatest singular value that counts as 0
    # @return [Integer, Int64] the rank of a matrix, or of each in a stack
    def matrix_rank(a, tol: nil, driver: "svd")
      Core.array(:matrix_rank, [a], Options.threshold(:matrix_rank, :tol, tol), *Options.choose(:matrix_rank, driver:))
          .extract
    end

    # Least squares, for a vector or for each column of a matrix. As in numo-linalg-alt, +driver+ is ignored.
    # @return [Array] the shortest +x+ that minimises <tt>|a x - b|</tt>; the squared errors, or an empty array unless
    #   +a+ is tall and of full rank; that rank; and the singular values
    def lstsq(a, b, driver: "lsd", rcond: nil) # rubocop:disable Lint/UnusedMethodArgument
      Core.arrays(:lstsq, [a, b], Options.threshold(:lstsq, :rcond, rcond), wanted: 4).map(&:extract)
    end
  end
end
