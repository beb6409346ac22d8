# frozen_string_literal: true

module Curium
  # Moves elements between Ruby's memory and a device.
  module Transfer
    class << self
      # @param memory [FFI::Pointer, String] at least the bytes of the elements, in row-major order
      def upload(memory, shape, type, device)
        Call.open do |call|
          call.array(:curium_array_from_bytes, type.number, device.index, call.integers(shape), shape.size,
                     memory, shape.reduce(type.byte_size, :*))
        end
      end

      # @return [NArray] with no axes
      def upload_number(number, type, device)
        Call.open do |call|
          call.array(:curium_array_full, type.number, device.index, nil, 0, call.values([type.number_for(number)]))
        end
      end

      # @return [FFI::MemoryPointer] the elements in row-major order
      def download(array)
        handle = Handle.of(array.evaluate)
        memory = FFI::MemoryPointer.new(handle.type.byte_size, array.size, false)
        Call.open { |call| call.invoke(:curium_array_read, handle.id, memory, handle.type.byte_size * array.size) }
        memory
      rescue NoMemoryError
        raise OutOfMemoryError, "out of host memory: cannot allocate #{array.byte_size} bytes to read an array into"
      end

      # @return [Array<Numeric>] the elements in row-major order
      def elements(array)
        type = Handle.of(array).type
        type.native? ? type.unpack(download(array), array.size) : elements(array.cast_to(SFloat))
      end
    end
  end
  private_constant :Transfer
end
