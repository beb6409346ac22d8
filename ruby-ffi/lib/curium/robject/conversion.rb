# frozen_string_literal: true

module Curium
  module Methods
    # An RObject as text, and as a dump.
    module ObjectConversion
      # Formats each element.
      # @param pattern [String, nil] for String#%, or else each element gives its +to_s+
      # @return [RObject] of Strings
      def format(pattern = nil) = new_objects(flat_elements.map! { pattern ? pattern % _1 : _1.to_s })

      # @return [Array] the Strings of {#format}, in nested Arrays
      def format_to_a(pattern = nil) = nest_elements(format(pattern).__send__(:flat_elements))

      private

      def element_text(value) = value.inspect

      # As in Numo, a dump has an Array in place of bytes.
      def dumped_elements = flat_elements
      def dumped_class = Array

      def load_elements(elements, lengths, _flags)
        return hold_elements(elements.dup, lengths) if lengths.reduce(1, :*) == elements.size

        raise ArgumentError, "marshal_load: #{elements.size} elements do not fill shape #{lengths}"
      end
    end

    Objects.include(ObjectConversion)
  end
end
