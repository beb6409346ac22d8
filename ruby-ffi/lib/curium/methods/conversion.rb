# frozen_string_literal: true

require_relative "../conversion/left_number"

module Curium
  module Methods
    # An array as another type, or as Ruby's own objects.
    module Conversion
      # Converts the elements to another type. Integers wrap; floats saturate at an integer type's limits, and NaN
      # becomes 0.
      # @param type [Class] such as DFloat
      # @return [NArray] the array itself if it has that type
      def cast_to(type)
        target = type == NArray ? element_type : ElementType.of(type)
        return self if target == element_type
        return type.cast(self) if target.kind == :object

        Call.open { |call| call.array(:curium_array_cast, handle_id, target.number) }
      end

      # Lets a number stand on the left of an operator.
      def coerce(number) = [Deferring.number_like(@handle_id, element_type, number) || upcast_number(number), self]

      # @return [Array] the elements as nested Arrays
      def to_a = nest_elements(flat_elements)

      # @return [Array, Numeric] what stands for the array in JSON: {#to_a}, or with no axes, the number
      def as_json(*) = ndim.zero? ? read_item : to_a

      # @return [String] the elements as JSON. As for a Float, NaN and infinity raise unless they are allowed.
      def to_json(...)
        require "json"
        as_json.to_json(...)
      end

      # @return [Numeric, self] the value of an array with no axes; any other array as it is
      def extract = ndim.zero? ? read_item : self

      # @return [Float] the value of an array of one element
      def to_f = only_item(Float).to_f

      # @return [Integer] the value of an array of one element
      def to_i = only_item(Integer).to_i

      # @return [Complex] the value of an array of one element
      def to_c = only_item(Complex).to_c

      private

      def upcast_number(number)
        return number if number.is_a?(TracedNumber)

        type = self.class.upcast(number.is_a?(Numeric) && !(number in Integer | Complex) ? Float : number.class)
        raise TypeError, "#{number.class} cannot be combined with #{self.class}" unless type

        type = ElementType.of(type)
        type.takes?([number]) ? Transfer.upload_number(number, type, device) : LeftNumber.new(number)
      end

      # What Ruby calls after {#coerce}, where a Complex is divided by an array.
      def quo(divisor) = self / divisor

      def flat_elements = empty? ? [] : Transfer.elements(self)
      def read_item = Call.open { |call| call.item(handle_id) }

      def only_item(wanted)
        size == 1 ? read_item : raise(TypeError, "cannot convert #{self.class} of shape #{shape} to #{wanted}")
      end

      def nest_elements(elements)
        return empty_rows(shape.tap { Ragged.check_size(_1.take_while(&:positive?)) }) if empty?

        shape.drop(1).reverse.reduce(elements) { |rows, length| rows.each_slice(length).to_a }
      end

      def empty_rows(lengths) = Array.new(lengths.first) { empty_rows(lengths.drop(1)) }
    end

    NArray.include(Conversion)
  end
end
