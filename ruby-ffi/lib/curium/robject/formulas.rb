# frozen_string_literal: true

module Curium
  module Methods
    # The products and formulas of an RObject, in its elements' own arithmetic.
    module ObjectFormulas
      # Multiplies and sums, with the axes and options of {#sum}.
      def mulsum(other, ...) = combined_with(other) { |x, y| x * y }.sum(...)

      def outer(other, axis: nil) = paired_by(other) { |left, right| left.outer(right, axis:) }
      def kron(other) = paired_by(other) { |left, right| left.kron(right) }

      # The product, as from {NArray#dot}.
      # @return [RObject, Object] an element for two vectors
      def dot(other)
        other = RObject.cast(other)
        return mulsum(other, axis: ndim.zero? && other.ndim.zero? ? nil : -1) if other.ndim < 2
        return mulsum(other, axis: -2) if ndim.zero?

        expand_dims(-1).mulsum(ndim == 1 ? other : other.expand_dims(-3), axis: -2)
      end

      def diff(order = 1, axis: -1)
        axis = axis_argument(:diff, axis)
        order = Arguments.integer(:diff, "the order", order)
        object_positions.diff(order, axis:) # for its checks
        order.times.reduce(copy) { |array, _| array[*index_along(axis, 1..)] - array[*index_along(axis, ...-1)] }
      end

      # As {NArray#poly}.
      def poly(*coefficients)
        return copy if coefficients.empty?

        combined_with(*coefficients) { |x, *terms| terms.reverse.reduce { |sum, term| (sum * x) + term } }.extract
      end

      # The covariance of the rows, computed as DFloat.
      def cov(others = nil, **options)
        result = cast_to(DFloat).cov(others && DFloat.cast(others), **options)
        result.is_a?(NArray) ? RObject.cast(result) : result
      end

      private

      def check_numbers(_method) = self

      # A product of positions and ones tells where each factor of the same product of objects is.
      def paired_by(other)
        other = RObject.cast(other)
        left = joined_with(other) { |own, others| yield own, others.new_ones }
        left * joined_with(other) { |own, others| yield own.new_ones, others }
      end
    end

    Objects.include(ObjectFormulas)
  end
end
