# frozen_string_literal: true

module Curium
  module Methods
    # The formulas that Numo gives every array, though only numbers can compute them.
    module Formulas
      def deg2rad = self * (Math::PI / 180)
      def rad2deg = self * (180 / Math::PI)

      # The differences between neighbours on an axis, taken +order+ times.
      def diff(order = 1, axis: -1)
        axis = axis_argument(:diff, axis)
        unless order.between?(0, shape[axis] - 1)
          raise NArray::ShapeError, "diff: order #{order} does not fit axis #{axis} of shape #{shape}"
        end
        return copy if order.zero?
        return unmarked_self + 0 if empty?

        order.times.reduce(self) { |values, _| values[*index_along(axis, 1..)] - values[*index_along(axis, ...-1)] }
      end
    end

    # The formulas of every type but Bit.
    module Polynomials
      # <tt>c0 + c1 * x + c2 * x**2 + ...</tt> by Horner's rule, in this type.
      # @param coefficients [Array<Numeric, NArray, Array>] from the constant term up
      def poly(*coefficients)
        *lower, highest = coefficients.map { as_companion(_1) }
        return (highest ? Curium.where(on_own_device { Bit.ones(shape) }, highest, 0) : copy).extract if lower.empty?

        x = unmarked_self
        lower.reverse.reduce(highest) { |sum, coefficient| (x * sum) + coefficient }.extract
      end
    end

    # The formulas of the integer and float types.
    module RealFormulas
      # Limits the elements. NaN stays NaN, and a bound that is +nil+ or NaN is no limit.
      # @raise [NArray::OperationError] if a lower bound is above its upper one
      def clip(least, most)
        raise ArgumentError, "clip: both bounds are nil" unless least || most

        return unmarked_self + 0 if empty?

        check_bounds(least, most)
        limits = { "<": least, ">": most }.select { |_, bound| bound }.transform_values { as_bound(_1) }
        clipped = limits.reduce(unmarked_self) { |x, (past, bound)| Curium.where(x.public_send(past, bound), bound, x) }
        deliver_result(clipped)
      end

      # @return [Array(NArray, NArray)] <tt>self / other</tt>, which as in Numo a float does not round, and
      #   <tt>self % other</tt>. An +inplace+ operand gets the first.
      def divmod(other)
        remainders = unmarked_self % (other.is_a?(NArray) ? other.view : other)
        [self / other, remainders]
      end

      # As in Numo, a real array has the same values.
      def im = inplace? ? self : copy

      private

      # Floats give a number their type by themselves, which is quicker than a cast.
      def as_bound(bound) = (bound in Float | Integer) && is_a?(Floats) ? as_operand(bound) : as_companion(bound)

      # Numbers are compared here, so that only arrays wait for the device.
      def check_bounds(least, most)
        return if !least || !most || in_order?(least, most)
        return unless (as_companion(least) > as_companion(most)).any?

        raise NArray::OperationError, "clip: a lower bound is greater than the upper one"
      end

      # An integer type wraps a bound that it cannot hold, which may reverse the two.
      def in_order?(*bounds)
        bounds.all?(Numeric) && bounds.first <= bounds.last &&
          (is_a?(Floats) || bounds.all? { _1.between?(self.class::MIN, self.class::MAX) })
      end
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
