# frozen_string_literal: true

module Curium
  module Methods
    # What a method needs in order to be written in terms of others.
    module Composing
      private

      # The array without its +inplace+ mark, so that operators leave it as it is.
      def unmarked_self = inplace? ? view : self

      # A result, written into this array if that is marked +inplace+ and it fits.
      def deliver_result(result)
        inplace? && result.shape == shape && result.is_a?(element_type.array_class) ? store(result) : result
      end

      # @return [self]
      def check_numbers(method) = is_a?(Numbers) ? self : raise(TypeError, "#{method} is not defined for Bit")

      def on_own_device(&) = Curium.with_device(device, &)

      # An array, a nested Array or a number as an unmarked array of a type, on this array's device.
      def as_companion(value, type = self.class) = on_own_device { type.cast(value) }.view

      # @return [Class] the type of this array's sum with an operand, if that raises only its kind as a number does
      def type_beside(other)
        return self.class unless other.is_a?(Inexact)

        self.class.upcast(other.is_a?(Floats) ? Float : Complex)
      end

      # @return [Array(NArray, Class)] an operand as an array that keeps its values, and the type of a product with it
      def as_factor(value)
        return [value.view, self.class.upcast(value.class)] if value.is_a?(NArray)

        listed = value.is_a?(Numeric) ? [value] : value
        operand = listed.is_a?(Array) ? as_operand(listed) : as_companion(listed)
        array = operand.is_a?(Values::List) ? operand.array : operand
        type = type_beside(array)
        array = array.cast_to(type <= Inexact ? type.upcast(DFloat) : type) if operand.is_a?(Values::List)
        [value.is_a?(Numeric) ? array.reshape([]) : array, type]
      end

      # A result that was computed in a wider type. As a Ruby number it is not rounded to a 16-bit one.
      def narrowed_result(result, type)
        (result.ndim.zero? && !ElementType.of(type).native? ? result : result.cast_to(type)).extract
      end

      # A view with one axis, even of an array with none.
      def flat_view = reshaped_view([nil])

      # Indices that take +index+ from one axis, and all of the others.
      def index_along(axis, index) = [*[:all] * axis, index, :rest]

      # As +axis_number+, for the methods in which Numo raises ArgumentError.
      def axis_argument(method, axis)
        axis_number(method, axis)
      rescue NArray::DimensionError => e
        raise ArgumentError, e.message, cause: nil
      end
    end

    NArray.include(Composing)
  end
end
