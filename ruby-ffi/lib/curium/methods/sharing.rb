# frozen_string_literal: true

module Curium
  module Methods
    # Memory that something other than Curium's kernels reaches: other code, or a GPU's copy engines.
    module Sharing
      # Exports a contiguous array: its elements stay at one address until it is freed or collected, and operations
      # on them run at once from now on. +dup+ gives an ordinary array. One that was never written gets zeros.
      # @return [FFI::Pointer] the address on the array's device, for use in the order of the current stream; it keeps
      #   the array from being collected, and its memory even if the array is freed
      def data_pointer
        pointer = borrowed_pointer
        pointer.instance_variable_set(:@lease, Call.open { |call| call.object(:curium_array_lease, handle_id) })
        pointer
      end

      # Copies the array to pinned (page-locked) host memory. A GPU copies to and from that asynchronously, and whatever
      # uses the host's array next waits for the copy.
      # @return [NArray] a copy on the CPU, in pinned memory if there is a GPU
      def pin = Call.open { |call| call.array(:curium_array_pin, handle_id) }

      # Whether the elements are in pinned host memory.
      def pinned? = Call.open { |call| call.int32(:curium_array_is_pinned, handle_id) == 1 }

      # As +store+, from an array on any device. It does not wait if one of the two is on a GPU and the other is
      # pinned, contiguous, and of the same type and shape.
      # @return [self]
      def copy_from(source)
        raise TypeError, "copy_from takes an array, not #{Shown[source]}" unless source.is_a?(NArray)

        check_writable
        Call.open { |call| call.invoke(:curium_array_copy_from, handle_id, Handle.id_of(source)) }
        self
      end

      private

      # For one call, during which the array is not freed.
      def borrowed_pointer
        pointer = Call.open { |call| call.pointer(:curium_array_export, handle_id) }
        pointer.tap { _1.instance_variable_set(:@array, self) }
      end
    end

    NArray.include(Sharing)
  end
end
