# frozen_string_literal: true

module Curium
  # Elements as the bytes of a String, as Numo lays them out: row-major, and eight Bits to a byte with the
  # first in its lowest bit.
  module Packing
    class << self
      # The bytes that +count+ elements take.
      def byte_size(type, count) = type.bit? ? (count + 7) / 8 : count * type.byte_size

      # How many whole elements there are in +bytes+.
      def count(type, bytes) = type.bit? ? bytes * 8 : bytes / type.byte_size

      # @return [String]
      def pack(array)
        return "".b if array.empty?

        type = Handle.of(array).type
        Transfer.download(type.bit? ? bits_to_bytes(array) : array).read_bytes(byte_size(type, array.size))
      end

      # @param operation [Symbol] names the call in an error
      # @return [NArray] the elements from +offset+ on, on the current device
      def unpack(operation, string, offset, shape, type)
        raise ArgumentError, "#{operation}: shape #{shape} has a negative length" if shape.any?(&:negative?)

        needed = byte_size(type, shape.reduce(1, :*))
        if needed > string.bytesize - offset
          raise ArgumentError, "#{operation}: #{type.name} of shape #{shape} takes #{needed} bytes, but the String " \
                               "has #{string.bytesize - offset}#{" after offset #{offset}" unless offset.zero?}"
        end
        bytes = string.byteslice(offset..) # shares the bytes, and keeps them if another thread changes the String
        type.bit? ? bytes_to_bits(bytes, shape) : Transfer.upload(bytes, shape, type, Curium.device)
      end

      private

      def bits_to_bytes(bits)
        Curium.with_device(bits.device) do
          padded = UInt8.zeros(byte_size(ElementType.of(Bit), bits.size), 8)
          padded[0...bits.size] = bits.flatten
          (padded << UInt8.new(8).seq).sum(axis: 1).cast_to(UInt8)
        end
      end

      def bytes_to_bits(string, shape)
        bits = Bit.new(shape)
        return bits if bits.empty?

        length = byte_size(ElementType.of(Bit), bits.size)
        bytes = Transfer.upload(string, [length, 1], ElementType.of(UInt8), Curium.device)
        ((bytes >> UInt8.new(8).seq) & 1)[0...bits.size].cast_to(Bit).reshape(*shape)
      end
    end
  end
  private_constant :Packing
end
