# frozen_string_literal: true

require_relative "../conversion/packing"

module Curium
  module Methods
    # Marshal, with Numo's payload, or a longer one where there are instance variables of the user's. The device is not
    # in it: an array is loaded onto the current one.
    module Marshaling
      PLAIN = 1
      WITH_VARIABLES = 2
      BYTE_SWAPPED = 1
      private_constant :PLAIN, :WITH_VARIABLES, :BYTE_SWAPPED

      # What Marshal stores for the array.
      # @return [Array] the format, the shape, flags and the elements; and in format 2, a Hash of instance variables
      def marshal_dump
        variables = users_variables
        payload = [shape, byte_swapped? ? BYTE_SWAPPED : 0, dumped_elements]
        variables.empty? ? [PLAIN, *payload] : [WITH_VARIABLES, *payload, variables]
      end

      # Becomes the array that {#marshal_dump} described, in the host's byte order.
      # @raise [ArgumentError] if the payload is damaged
      # @return [self]
      def marshal_load(payload)
        check_payload(payload)
        _, lengths, flags, elements, variables = payload
        restore_variables(variables) if variables
        load_elements(elements, lengths, flags)
      end

      private

      def dumped_elements = to_binary
      def dumped_class = String

      def load_elements(bytes, lengths, flags)
        loaded = Packing.unpack(:marshal_load, bytes, 0, lengths, ElementType.of(self.class))
        attach_handle(Handle.of(flags.anybits?(BYTE_SWAPPED) ? loaded.swap_byte : loaded), nil).mark_swapped(false)
      end

      def check_payload(payload)
        if (payload in [Integer => number, *]) && !(number in PLAIN | WITH_VARIABLES)
          raise ArgumentError, "marshal_load: the payload's format is #{number}, and only 1 and 2 are known"
        end

        kind = dumped_class
        is_whole = (payload in [PLAIN, Array, Integer, ^kind] | [WITH_VARIABLES, Array, Integer, ^kind, Hash])
        return if is_whole && payload[1].all?(Integer) && payload.fetch(4, {}).keys.all?(/\A@[^@]/)

        raise ArgumentError, "marshal_load: the payload of a #{self.class} must be [format, shape, flags, bytes]"
      end
    end

    NArray.include(Marshaling)
  end
end
