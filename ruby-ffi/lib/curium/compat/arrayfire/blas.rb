# frozen_string_literal: true

module ArrayFire
  # Products. A property is :AF_MAT_NONE, :AF_MAT_TRANS, :AF_MAT_CTRANS or :AF_MAT_CONJ.
  module BLAS
    class << self
      # @return [Af_Array] the product of two matrices, or of each pair along the last two dimensions
      def matmul(left, right, left_property = :AF_MAT_NONE, right_property = :AF_MAT_NONE)
        a = with_property(left, left_property)
        b = with_property(right, right_property)
        unless a.shape[1] == b.shape[0]
          raise ArgumentError, "matmul: matrices of #{a.shape.first(2)} and #{b.shape.first(2)} do not align"
        end

        Grid.by_matrix(a, b) { |*stacks| Curium::Linalg.matmul(*stacks) }
      end

      # @return [Af_Array] of one element: the inner product of two vectors
      def dot(left, right, left_property = :AF_MAT_NONE, right_property = :AF_MAT_NONE)
        unless left.ndims == 1 && left.dims == right.dims
          raise ArgumentError, "dot: expected two columns of one length, not dims #{left.dims} and #{right.dims}"
        end

        a, b = [[left, left_property], [right, right_property]].map { with_property(*_1).reshape(true, 1) }
        Grid.wrap(a.transpose.dot(b))
      end

      # @return [Af_Array]
      def transpose(array) = Grid.wrap(Grid.of(array).swapaxes(0, 1))

      # @return [Af_Array] the array itself
      def transpose_inplace(array) = Grid.assign(array, Grid.of(array).swapaxes(0, 1))

      private

      def with_property(array, property)
        grid = Grid.inexact(array)
        case property
        when :AF_MAT_NONE then grid
        when :AF_MAT_TRANS then grid.swapaxes(0, 1)
        when :AF_MAT_CONJ then array.is_complex ? grid.conj : grid
        when :AF_MAT_CTRANS then with_property(array, :AF_MAT_CONJ).swapaxes(0, 1)
        else raise ArgumentError, "expected :AF_MAT_NONE, _TRANS, _CTRANS or _CONJ, not #{property.inspect}"
        end
      end
    end
  end
end
