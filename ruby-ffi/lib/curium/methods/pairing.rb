# frozen_string_literal: true

module Curium
  module Methods
    # Products that pair each element of one array with each of another's.
    module Pairing
      # @param axis [Integer, nil] the axis that becomes two, or else the last; the others are broadcast
      # @return [NArray] <tt>self[i] * other[j]</tt> at <tt>[i, j]</tt>
      def outer(other, axis: nil)
        check_numbers(:outer)
        other = as_companion(other, NArray)
        return expand_dims(-1) * (other.ndim.zero? ? other : other.expand_dims(-2)) if axis.nil?

        fewer, more = [ndim, other.ndim].minmax
        back = axis_argument(:outer, axis) - more
        raise ArgumentError, "outer: shapes #{shape} and #{other.shape} do not share axis #{axis}" if back < -fewer

        expand_dims(back) * other.expand_dims(back - 1)
      end

      # @return [NArray] the Kronecker product: a block of <tt>self[i, j] * other</tt> for each element
      def kron(other)
        check_numbers(:kron)
        other = as_companion(other, NArray)
        rank = [ndim, other.ndim].max
        blocks, block = [shape, other.shape].map { ([1] * (rank - _1.size)) + _1 }
        products = reshaped_view(blocks.flat_map { [_1, 1] }) * other.reshape(block.flat_map { [1, _1] })
        products.reshape(blocks.zip(block).map { |count, length| count * length })
      end

      # @return [Numeric, NArray] +mulsum+ along one axis
      def inner(other, axis: -1) = check_numbers(:inner).mulsum(other, axis:)
    end

    NArray.include(Pairing)
  end
end
