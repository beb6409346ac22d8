# frozen_string_literal: true

module Curium
  module Methods
    # What a method needs in order to be written in terms of others.
    module Composing
      private

      # The array without its +inplace+ mark, so that operators leave it as it is.
      def unmarked_self = inplace? ? view : self

      # A result, written into this array if that is marked +inplace+ and it fits.
      def deliver_result(result) = inplace? && result.shape == shape ? store(result) : result

      def on_own_device(&) = Curium.with_device(device, &)

      # An array, a nested Array or a number as an unmarked array of a type, on this array's device.
      def as_companion(value, type = self.class) = on_own_device { type.cast(value) }.view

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
