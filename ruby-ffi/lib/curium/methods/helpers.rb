# frozen_string_literal: true

module Curium
  module Methods
    # The private methods that many topics share.
    module Helpers
      private

      # The array without its +inplace+ mark, so that operators leave it as it is.
      def unmarked_self = inplace? ? view : self

      # A result, written into this array if that is marked +inplace+ and it fits.
      def deliver_result(result)
        inplace? && result.shape == shape && result.is_a?(element_type.array_class) ? store(result) : result
      end

      # As {#deliver_result}, for one that a Ruby list or a bound may have widened. It is converted back, not lost.
      def deliver_widened(result) = inplace? && !result.equal?(self) && result.shape == shape ? store(result) : result

      # Gives the block's array, or as in Numo, writes it over a receiver that is marked +inplace+.
      def replacing_if_inplace(&block)
        return Call.open(&block) unless inplace?

        check_writable
        result = Call.open(&block)
        store(result)
      ensure
        result&.free
      end

      # @return [self]
      def check_numbers(method) = is_a?(Numbers) ? self : raise(TypeError, "#{method} is not defined for Bit")

      # Computes a function of the library's on this array.
      def compute_named(name, *arguments) = Functions.compute(name, self, *arguments)

      # As that, with an axis as the last argument. As in Numo, one that is not there raises ArgumentError.
      def compute_along(name, *arguments, axis)
        axis_argument(name, axis) unless axis in Integer | nil
        compute_named(name, *arguments, axis)
      rescue NArray::DimensionError => e
        raise ArgumentError, e.message, cause: nil
      end

      # An array as it is, or else a nested Array or a number in the type that fits it.
      def as_any_array(value) = value.is_a?(NArray) ? value : as_companion(value, NArray)

      def on_own_device(&) = Curium.with_device(device, &)

      # An array, a nested Array or a number as an unmarked array of a type, on this array's device.
      def as_companion(value, type = self.class) = on_own_device { type.cast(value) }.view

      # A view with one axis, even of an array with none.
      def flat_view = reshaped_view([nil])
    end

    NArray.include(Helpers)
  end
end
