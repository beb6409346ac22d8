# frozen_string_literal: true

require_relative "../conversion/packing"

module Curium
  module Methods
    # The class methods that make arrays from raw bytes.
    module BinaryCreation
      # Reads row-major elements in the host's byte order, onto the current device. Bytes left over are ignored.
      # @param shape [Array<Integer>, Integer, nil] without one, a vector of all that the String holds
      # @return [NArray]
      def from_binary(string, shape = nil)
        raise TypeError, "from_binary takes a String, not #{string.class}" unless string.is_a?(String)

        type = ElementType.of(self)
        shape ||= [Packing.count(type, string.bytesize), 1].max
        unless Array(shape).all?(Integer)
          raise ArgumentError, "from_binary: #{Shown[shape]} is neither a size nor a shape"
        end

        Packing.unpack(:from_binary, string, 0, Array(shape), type)
      end
      alias from_string from_binary

      # @return [Integer, Float] the bytes of one element; 0.125 for Bit
      def byte_size = self::ELEMENT_BYTE_SIZE
    end

    # An array's elements as raw bytes.
    module Binary
      # @return [String] the elements in row-major order. Bits are packed eight to a byte, lowest first.
      def to_binary = Packing.pack(self)
      alias to_string to_binary

      # @return [Integer] the bytes of all the elements, as {#to_binary} packs them
      def byte_size = Packing.byte_size(element_type, size)

      # Writes the elements from bytes that are laid out as {#to_binary} gives them.
      # @param offset [Integer] where in the String they start
      # @return [Integer] how many bytes were read
      def store_binary(string, offset = 0)
        raise TypeError, "store_binary takes a String, not #{string.class}" unless string.is_a?(String)
        unless offset.is_a?(Integer) && offset.between?(0, string.bytesize)
          raise ArgumentError, "store_binary: offset #{offset.inspect} is outside a String of #{string.bytesize} bytes"
        end

        store(Curium.with_device(device) { Packing.unpack(:store_binary, string, offset, shape, element_type) })
        Packing.byte_size(element_type, size)
      end
    end

    NArray.extend(BinaryCreation).include(Binary)
  end
end
