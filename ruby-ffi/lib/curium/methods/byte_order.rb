# frozen_string_literal: true

module Curium
  module Methods
    # Elements in another machine's byte order. As in Numo, an array only remembers that it was swapped:
    # its views and copies do too, but arithmetic takes the bytes as they lie. Every host is little-endian.
    module ByteOrder
      # Reverses each element's bytes, in a new array unless this one is marked +inplace+.
      # @return [NArray]
      def swap_byte
        swapped = Call.open { |call| call.array(:curium_array_swap_bytes, handle_id) }
        (inplace? ? store(swapped) : swapped).mark_swapped(!byte_swapped?)
      end
      alias hton swap_byte

      # Whether the bytes have been swapped an odd number of times.
      def byte_swapped? = defined?(@byte_swapped) ? @byte_swapped : @viewed&.byte_swapped? == true
      alias network_order? byte_swapped?

      # The opposite of {#byte_swapped?}.
      def host_order? = !byte_swapped?
      alias little_endian? host_order?
      alias vacs_order? host_order?

      # @return [NArray] the elements in little-endian order; the array itself if they are
      def to_host = byte_swapped? ? swap_byte : self
      alias to_vacs to_host

      # @return [NArray] the elements in big-endian order; the array itself if they are
      def to_network = byte_swapped? ? self : swap_byte
      alias to_swapped to_network

      protected

      def mark_swapped(swapped)
        @byte_swapped = swapped
        self
      end

      private

      # A copy of a view has no base to ask.
      def initialize_dup(source)
        super
        mark_swapped(true) if source.byte_swapped?
      end
    end

    NArray.include(ByteOrder)
  end
end
