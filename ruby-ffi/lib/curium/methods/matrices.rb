# frozen_string_literal: true

module Curium
  module Methods
    # The class methods that give the row-major positions of a part of a matrix. +offset+ counts diagonals
    # above the main one.
    module MatrixPositions
      # @return [Int32] the flat indices of the elements on and above a diagonal
      def triu_indices(rows, columns, offset = 0) = compute_indices(:triu_indices, rows, columns, offset)

      # @return [Int32] the flat indices of the elements on and below a diagonal
      def tril_indices(rows, columns, offset = 0) = compute_indices(:tril_indices, rows, columns, offset)

      # @return [Int32, Int64] the flat indices of the elements on a diagonal
      def diag_indices(rows, columns, offset = 0) = compute_indices(:diag_indices, rows, columns, offset)

      private

      def compute_indices(name, *integers)
        Functions.compute(name, *integers.map { Values.int64(_1).to_int }, Curium.device.index)
      end
    end

    # The diagonals and triangles of the matrices in the last two axes. +offset+ counts diagonals above the
    # main one.
    module Matrices
      # A view of a diagonal. It takes an offset and an Array of two axes, each optional, in either order.
      # @return [NArray] a view in which the diagonal replaces the two axes, and comes last
      def diagonal(offset = nil, axes = nil)
        offset, axes = axes, offset if offset.is_a?(Array)
        check_matrix(:diagonal, NArray::DimensionError)
        axes ||= [-2, -1]
        raise ArgumentError, "diagonal: #{axes.inspect} is not a pair of axes" unless axes in [_, _]

        view_from(:curium_array_diagonal, offset || 0, *axes.map { axis_argument(:diagonal, _1) })
      end

      # @return [NArray] matrices of zeros, with the last axis on a diagonal
      def diag(offset = 0) = compute_with_offset(:diag, offset)

      # @return [Numeric, NArray] the sum of each {#diagonal}
      def trace(offset = nil, axes = nil, nan: false) = diagonal(offset, axes).sum(axis: -1, nan:)

      # @return [NArray] a copy with zeros below a diagonal
      def triu(offset = 0) = compute_with_offset(:triu, offset)

      # @return [NArray] a copy with zeros above a diagonal
      def tril(offset = 0) = compute_with_offset(:tril, offset)

      # As {#triu}, in place.
      def triu!(offset = 0) = store(triu(offset))

      # As {#tril}, in place.
      def tril!(offset = 0) = store(tril(offset))

      # As {NArray.triu_indices}, for the lengths of this array's last two axes.
      def triu_indices(offset = 0) = matrix_positions(:triu_indices, offset)

      # As {NArray.tril_indices}, for the lengths of this array's last two axes.
      def tril_indices(offset = 0) = matrix_positions(:tril_indices, offset)

      # As {NArray.diag_indices}, for the lengths of this array's last two axes.
      def diag_indices(offset = 0) = matrix_positions(:diag_indices, offset)

      private

      def check_matrix(method, error = NArray::ShapeError)
        raise error, "#{method}: shape #{shape} has fewer than two axes" if ndim < 2
      end

      def compute_with_offset(name, offset) = compute_named(name, Arguments.integer(name, "the offset", offset))

      def matrix_positions(method, offset)
        check_matrix(method)
        on_own_device { NArray.public_send(method, *shape.last(2), offset) }
      end
    end

    # Filling matrices of numbers.
    module Identities
      # Sets one diagonal to a number, and the other elements to zero.
      # @return [self]
      def eye(number = 1, offset = 0)
        offset = Arguments.integer(:eye, "the offset", offset || 0)
        store(Functions.compute(:eye, shape, element_type.number, device.index, as_operand(number), offset))
      end
    end

    NArray.extend(MatrixPositions).include(Matrices)
    Numbers.include(Identities)
  end
end
