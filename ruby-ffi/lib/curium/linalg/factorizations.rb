# frozen_string_literal: true

module Curium
  # Triangular and orthogonal factors. Where there is an +uplo+, only that triangle is read.
  module Linalg
    module_function

    # The LU factorisation, with partial pivoting.
    # @return [Array<NArray>] the +p+, +l+ and +u+ of <tt>a = p l u</tt>; with +permute_l+, <tt>p l</tt> and +u+
    def lu(a, permute_l: false) = Core.arrays(:lu, [a], wanted: [true, true, !permute_l]).rotate(-1).compact

    # The LU factorisation in the compact form that {lu_solve} and {lu_inv} take.
    # @return [Array(NArray, Int32)] as LAPACK's getrf: both factors in one matrix, and pivots that count from 1
    def lu_fact(a) = Core.arrays(:lu_fact, [a], wanted: 2)

    # The Cholesky factorisation.
    # @param a [NArray] a Hermitian matrix, or a stack of them
    # @return [NArray] the +u+ of <tt>a = u' u</tt>; or for "L", the +l+ of <tt>a = l l'</tt>
    # @raise [LinalgError] unless +a+ is positive definite
    def cholesky(a, uplo: "U") = Core.array(:cholesky, [a], *Options.choose(:cholesky, uplo:))

    # @return [NArray] as {cholesky}, but the other triangle keeps the elements of +a+
    def cho_fact(a, uplo: "U") = Core.array(:cho_fact, [a], *Options.choose(:cho_fact, uplo:))

    # Bunch and Kaufman's <tt>a = outer d outer'</tt>, for a matrix that need not be definite.
    # @param hermitian [Boolean] false for a complex matrix that is symmetric
    # @return [Array(NArray, NArray, Int32)] +outer+, +d+, and the order of rows that makes +outer+ triangular
    def ldl(a, uplo: "U", hermitian: true)
      Core.arrays(:ldl, [a], *Options.choose(:ldl, uplo:), hermitian ? 1 : 0, wanted: 3)
    end

    # The QR factorisation.
    # @param mode [String] "reduce" for a square +q+, "economic" for one no wider than +a+, "r" for +r+ alone, or "raw"
    #   for LAPACK's reflectors and their scales
    # @return [Array(NArray, NArray), NArray] the +q+ and +r+ of <tt>a = q r</tt>
    def qr(a, mode: "reduce")
      r, q = Core.arrays(:qr, [a], *Options.choose(:qr, mode:), wanted: 2)
      return r unless q

      mode.to_s.casecmp?("raw") ? [r, q] : [q, r]
    end
  end
end
