# frozen_string_literal: true

module Curium
  # Eigenvalues, and eigenvectors as columns.
  module Linalg
    module_function

    # The eigenvalues and eigenvectors of a square matrix.
    # @return [Array(NArray, NArray, NArray)] the complex eigenvalues, and the left and right vectors, or nil for those
    #   not asked for. The vectors have length 1, and are real if the matrix and all its eigenvalues are.
    def eig(a, left: false, right: true) = Core.arrays(:eig, [a], wanted: [true, left, right])

    # @return [SComplex, DComplex] the eigenvalues of {eig}, in no particular order
    def eigvals(a) = Linalg.eig(a, right: false).first

    # The eigenvalues and eigenvectors of a Hermitian matrix. As in numo-linalg-alt with +turbo+, the method is always
    # divide and conquer.
    # @param a [NArray] a Hermitian matrix or, without +b+, a stack of them; only the +uplo+ triangle is read
    # @param b [NArray, nil] a positive definite matrix, for <tt>a x = value b x</tt>
    # @param vals_range [Range, Array<Integer>, nil] which eigenvalues to keep, counted from the least
    # @return [Array(NArray, NArray)] the ascending eigenvalues, and the vectors or, with +vals_only+, nil
    def eigh(a, b = nil, vals_only: false, vals_range: nil, uplo: "U", turbo: false) # rubocop:disable Lint/UnusedMethodArgument
      a, b = Core.cast(:eigh, b.nil? ? [a] : [a, b])
      range = Values.pack(Options.span(:eigh, vals_range, a.shape.last || 0)) if vals_range
      Core.arrays(:eigh, [a], b ? Handle.id_of(b) : 0, *Options.choose(:eigh, uplo:), range, wanted: [true, !vals_only])
    end

    # @return [SFloat, DFloat] the eigenvalues of {eigh}
    def eigvalsh(a, b = nil, vals_range: nil, uplo: "U", turbo: false)
      Linalg.eigh(a, b, vals_only: true, vals_range:, uplo:, turbo:).first
    end
  end
end
