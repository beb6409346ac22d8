# frozen_string_literal: true

module Curium
  module Methods
    # Products of vectors, matrices and stacks of matrices.
    module Dot
      # @return [Integer] the curium_precision of this fiber, which Linalg.with_tf32 sets
      def self.precision = Thread.current[:curium_tf32] ? 1 : 0

      # The product of two vectors is a Ruby number, and so is not rounded to a 16-bit type.
      def self.factors(left, right)
        is_narrow = !(left.__send__(:element_type).native? && right.__send__(:element_type).native?) &&
                    left.ndim < 2 && right.ndim < 2 && !ElementType.of(left.class.upcast(right.class)).native?
        [is_narrow ? left.cast_to(SFloat) : left, right]
      end

      # Sums the products over this array's last axis, and the other's last but one or its only one. Leading
      # axes are broadcast. Integers keep their width; HFloat and BFloat are summed as SFloat.
      # @param other [NArray, Array, Numeric]
      # @param dtype [Class, nil] the type to convert the factors to, and of the result, as Int32 is for Int8
      # @return [NArray, Numeric] a number for two vectors
      def dot(other, dtype: nil)
        return dot_as(other, ElementType.of(dtype)) if dtype

        unless other.is_a?(NArray)
          return other.__send__(:dot_from, self) if other.is_a?(Overriding)

          other, type = listed_factor(other)
        end
        a, b = Dot.factors(self, other)
        arguments = [:curium_linalg_dot, Handle.id_of(a), Handle.id_of(b), Dot.precision]
        return Call.open { |call| call.extracted(*arguments) } unless type

        product = Call.open { |call| call.array(*arguments) }
        (product.ndim > 0 || ElementType.of(type).native? ? product.cast_to(type) : product).extract
      end

      private

      def dot_as(other, type) = compute_named(:dot_as, as_any_array(other), type.number, Dot.precision).extract

      # @return [Array(NArray, Class)] a number or a list as an array that keeps its values, and the product's type
      def listed_factor(value)
        listed = value.is_a?(Numeric) ? [value] : value
        array = listed.is_a?(Array) ? as_operand(listed) : as_companion(listed)
        type = self.class
        if array.is_a?(Values::List)
          array = array.array
          type = type.upcast(array.is_a?(Floats) ? Float : Complex) if array.is_a?(Inexact)
          array = array.cast_to(type <= Inexact ? type.upcast(DFloat) : type)
        end
        [value.is_a?(Numeric) ? array.reshape([]) : array, type]
      end
    end

    NArray.include(Dot)
  end
end
