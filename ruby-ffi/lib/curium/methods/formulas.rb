# frozen_string_literal: true

module Curium
  module Methods
    # The formulas that Numo gives every array, though only numbers can compute them.
    module Formulas
      # Converts degrees to radians.
      def deg2rad = check_numbers(:deg2rad) * (Math::PI / 180)

      # Converts radians to degrees.
      def rad2deg = check_numbers(:rad2deg) * (180 / Math::PI)
    end

    # The formulas of every type but Bit.
    module Polynomials
      # <tt>c0 + c1 * x + c2 * x**2 + ...</tt> by Horner's rule, in this type unless a coefficient is of a wider kind.
      # @param coefficients [Array<Numeric, NArray, Array>] from the constant term up
      def poly(*coefficients) = compute_named(:poly, coefficients.map { as_operand(_1) }, 1).extract
    end

    # The formulas of the integer and float types.
    module RealFormulas
      # Limits the elements, by value. NaN stays NaN, and a bound that is +nil+ or NaN is no limit. Integers become
      # DFloat if a bound may have a fraction, unless they are marked +inplace+.
      # @raise [NArray::OperationError] if a lower bound is above its upper one
      def clip(least, most)
        raise ArgumentError, "clip: both bounds are nil" unless least || most

        deliver_widened(Functions.compute(:clip, self, least ? as_operand(least) : nil, most ? as_operand(most) : nil))
      end

      # The quotients and the remainders.
      # @return [Array(NArray, NArray)] <tt>self / other</tt>, which as in Numo a float does not round, and
      #   <tt>self % other</tt>. An +inplace+ operand gets the first.
      def divmod(other)
        remainders = unmarked_self % (other.is_a?(NArray) ? other.view : other)
        [self / other, remainders]
      end

      # The elements times the imaginary unit. As in Numo, a real array keeps its values.
      def im = inplace? ? self : copy
    end

    # The formulas of the float types.
    module FloatFormulas
      # @return [Array(NArray, NArray)] the fractions and the whole parts, both with the element's sign.
      #   An +inplace+ receiver gets the first.
      def modf
        wholes = unmarked_self.trunc
        [Operation[:fraction].apply([self]), wholes]
      end
    end

    # Filling an array of the float and complex types with powers.
    module Powers
      # Sets the elements to <tt>base**first</tt>, <tt>base**(first + step)</tt>, ... in row-major order.
      # @return [self]
      def logseq(first, step, base = nil)
        exponents = on_own_device { self.class.upcast(DFloat).new(shape).seq(first, step) }
        empty? ? self : store(Operation[:power].apply([base || 10, exponents]))
      end
    end

    # The formulas of the complex types.
    module ComplexFormulas
      # The elements times the imaginary unit.
      def im = deliver_result(Operation[:make_complex].apply([-unmarked_self.imag, unmarked_self.real]))

      # Writes an array, a nested Array or a number over the real parts.
      # @return the argument
      def set_real(values) = values.tap { store_parts(values, unmarked_self.imag) } # rubocop:disable Naming/AccessorMethodName
      alias real= set_real

      # Writes an array, a nested Array or a number over the imaginary parts.
      # @return the argument
      def set_imag(values) = values.tap { store_parts(unmarked_self.real, values) } # rubocop:disable Naming/AccessorMethodName
      alias imag= set_imag

      private

      def store_parts(*parts)
        type = is_a?(SComplex) ? SFloat : DFloat
        empty? ? check_writable : store(Operation[:make_complex].apply(parts.map { as_companion(_1, type) }))
      end
    end

    NArray.include(Formulas)
    Numbers.include(Polynomials)
    Reals.include(RealFormulas)
    Floats.include(FloatFormulas)
    Inexact.include(Powers)
    Complexes.include(ComplexFormulas)
  end
end
