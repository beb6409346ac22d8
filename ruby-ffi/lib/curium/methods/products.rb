# frozen_string_literal: true

module Curium
  module Methods
    # The products other than +dot+.
    module Products
      # The outer product.
      # @param axis [Integer, nil] the axis that becomes two, or else the last; the others are broadcast
      # @return [NArray] <tt>self[i] * other[j]</tt> at <tt>[i, j]</tt>
      def outer(other, axis: nil) = compute_along(:outer, as_any_array(other), axis)

      # @return [NArray] the Kronecker product: a block of <tt>self[i, j] * other</tt> for each element
      def kron(other) = compute_named(:kron, as_any_array(other))

      # @return [NArray] the cross products of the vectors of 3 along an axis; the others are broadcast
      def cross(other, axis: -1)
        compute_named(:cross, as_any_array(other), Arguments.integer(:cross, "the axis", axis))
      end

      # @return [Numeric, NArray] the inner product: {#mulsum} along one axis
      def inner(other, axis: -1) = check_numbers(:inner).mulsum(other, axis:)
    end

    # Sums of products, for every type but Bit.
    module ProductSums
      # Multiplies and sums with no temporary. Unlike +sum+, it keeps an integer type.
      # With <tt>nan: true</tt> it skips each pair that has a NaN.
      # @return [Numeric, NArray]
      def mulsum(other, *axes, nan: false, **options)
        other = without_numo(other)
        raise TypeError, "mulsum: cannot multiply by #{other.class}" unless other in NArray | Array | Numeric

        compute_reduction(:mulsum, [as_operand(other)], axes, nan:, **options)
      end
    end

    NArray.include(Products)
    Numbers.include(ProductSums)
  end
end
