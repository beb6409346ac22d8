# frozen_string_literal: true

require_relative "core"

module Curium
  class Sparse
    # The class methods that make a matrix. Integers become DFloat, and half types SFloat.
    module Building
      # Puts <tt>values[i]</tt> at <tt>[rows[i], columns[i]]</tt>. Repeats add up.
      # @param values [NArray, Array, Numeric] one number serves for all
      # @param shape [Array(Integer, Integer), nil] by default, the least that holds them
      # @return [Sparse]
      def from_triplets(rows, columns, values, shape: nil)
        arrays = Core.arrays(:from_triplets, rows, columns, values)
        lengths = shape && Core.shape(:from_triplets, shape)
        Call.open do |call|
          Core.matrix(:curium_sparse_from_triplets, *Core.ids(arrays.first(2)), call.values(arrays.last(1)), lengths)
        end
      end

      # Converts a dense matrix.
      # @param dense [NArray, Array, Sparse]
      # @return [Sparse] with the elements that are not zero
      def cast(dense)
        return dense if dense.is_a?(Sparse)

        arrays = Core.arrays(:cast, dense)
        Core.matrix(:curium_sparse_from_dense, *Core.ids(arrays))
      end

      # A matrix from its diagonals.
      # @example
      #   Curium::Sparse.diags([-1, 2, -1], [-1, 0, 1], shape: [100, 100])
      #   Curium::Sparse.diags(Curium::DFloat[1, 2, 3])
      # @param diagonals [Array, NArray] a vector or a number for each offset; or with one Integer, that one diagonal
      # @param offsets [Array<Integer>, Integer] how far each lies above the main one
      # @param shape [Array(Integer, Integer), nil] by default, the square that the first fills
      # @return [Sparse]
      def diags(diagonals, offsets = 0, shape: nil)
        return diags([diagonals], [offsets], shape:) if offsets.is_a?(Integer)

        offsets = Arguments.list(:diags, "the offsets", offsets).map { Arguments.int64(:diags, "an offset", _1) }
        arrays = Core.arrays(:diags, *Arguments.list(:diags, "the diagonals", diagonals))
        if arrays.size != offsets.size
          raise ArgumentError,
                "diags: there are #{arrays.size} diagonals for #{offsets.size} offsets"
        end

        Core.matrix(:curium_sparse_from_diagonals, Core.ids(arrays).pack("Q*"), Values.pack(offsets), arrays.size,
                    shape && Core.shape(:diags, shape))
      end

      # @return [Sparse] a matrix with ones on a diagonal
      def eye(rows, columns = rows, offset: 0, dtype: DFloat) = diags(dtype.ones(1), offset, shape: [rows, columns])

      # @return [Sparse] the Kronecker product: a block of <tt>a[i, j] * b</tt> for each entry of +a+
      def kron(a, b)
        Core.matrix(:curium_sparse_pair, ABI::SPARSE_PAIRINGS.index(:kron), Core.id_of(:kron, a), Core.id_of(:kron, b))
      end

      # Reads a Matrix Market file, or one from +scipy.sparse.save_npz+, onto the current device.
      # @raise [FileError] if it cannot be read, or is damaged
      # @return [Sparse]
      def load(path) = Core.matrix(:curium_sparse_load, File.path(path), Curium.device.index)
    end
  end
end
