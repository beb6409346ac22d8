# frozen_string_literal: true

module Curium
  module Methods
    # Products of vectors, matrices and stacks of matrices.
    module Dot
      # @return [Integer] the curium_precision of this fiber, which Linalg.with_tf32 sets
      def self.precision = Thread.current[:curium_tf32] ? 1 : 0

      # The product of two vectors is a Ruby number, and so is not rounded to a 16-bit type.
      def self.factors(left, right)
        is_narrow = left.ndim < 2 && right.ndim < 2 && !ElementType.of(left.class.upcast(right.class)).native?
        [is_narrow ? left.cast_to(SFloat) : left, right]
      end

      # Sums the products over this array's last axis, and the other's last but one or its only one. Leading
      # axes are broadcast. Integers keep their width; HFloat and BFloat are summed as SFloat.
      # @param other [NArray, Array, Numeric]
      # @return [NArray, Numeric] a number for two vectors
      def dot(other)
        other, type = as_factor(other) unless other.is_a?(NArray)
        factors = Dot.factors(self, other)
        product = Call.open { |call| call.array(:curium_linalg_dot, *factors.map { Handle.id_of(_1) }, Dot.precision) }
        type ? narrowed_result(product, type) : product.extract
      end
    end

    NArray.include(Dot)
  end
end
