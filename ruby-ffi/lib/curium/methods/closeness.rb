# frozen_string_literal: true

module Curium
  module Methods
    # Equality within a tolerance, as in NumPy.
    module Closeness
      # Compares each pair of elements within a tolerance. An infinity is close only to itself.
      # @param other [NArray, Array, Numeric]
      # @return [Bit] whether <tt>(self - other).abs <= atol + rtol * other.abs</tt>
      def isclose(other, rtol: 1e-5, atol: 1e-8, equal_nan: false)
        compute_closeness(:isclose, [other, rtol, atol], equal_nan)
      end

      # @return [Boolean] whether {#isclose} holds everywhere, which it does for an empty array
      def allclose(other, rtol: 1e-5, atol: 1e-8, equal_nan: false)
        compute_closeness(:allclose, [other, rtol, atol], equal_nan).all?
      end

      private

      def compute_closeness(name, operands, equal_nan)
        compute_named(name, *operands.map { as_operand(_1) }, equal_nan ? 1 : 0)
      end
    end

    NArray.include(Closeness)
  end
end
