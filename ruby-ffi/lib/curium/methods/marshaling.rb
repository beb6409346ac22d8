# frozen_string_literal: true

require_relative "../packing"

module Curium
  module Methods
    # Marshal, with Numo's payload. The device is not in it: an array is loaded onto the current one.
    module Marshaling
      FORMAT = 1
      BYTE_SWAPPED = 1
      private_constant :FORMAT, :BYTE_SWAPPED

      # @return [Array(Integer, Array<Integer>, Integer, String)] the format, the shape, flags and the elements
      def marshal_dump = [FORMAT, shape, byte_swapped? ? BYTE_SWAPPED : 0, to_binary]

      # Becomes the array that {#marshal_dump} described, in the host's byte order.
      # @raise [ArgumentError] if the payload is damaged
      # @return [self]
      def marshal_load(payload)
        check_payload(payload)
        _, lengths, flags, bytes = payload
        loaded = Packing.unpack(:marshal_load, bytes, 0, lengths, ElementType.of(self.class))
        attach_handle(Handle.of(flags.anybits?(BYTE_SWAPPED) ? loaded.swap_byte : loaded), nil).mark_swapped(false)
      end

      private

      def check_payload(payload)
        unless (payload in [Integer, Array, Integer, String]) && payload[1].all?(Integer)
          raise ArgumentError, "marshal_load: the payload of a #{self.class} must be [format, shape, flags, bytes]"
        end
        return if payload.first == FORMAT

        raise ArgumentError, "marshal_load: the payload's format is #{payload.first}, and only #{FORMAT} is known"
      end
    end

    NArray.include(Marshaling)
  end
end
