# frozen_string_literal: true

module Curium
  module Methods
    # When an array's elements are computed, where they live, and when they are released.
    module Storage
      # Starts the work that computes the elements, and stores them. It does not wait for a GPU.
      # @return [self]
      def evaluate
        stream = Thread.current[:curium_stream] unless Interrupts::STREAM_TRACE.empty?
        return self if ABI::Quick.curium_try_evaluate(@handle_id, stream ? stream.__send__(:id) : 0) == 1

        Call.open { |call| call.invoke(:curium_array_evaluate, @handle_id) }
        self
      end

      # Releases the elements now. Reading them raises afterwards, until the whole array is written again.
      # On a view it does nothing.
      # @return [self]
      def free
        check_writable
        send_to_library(:curium_array_free)
      end

      # Exempts the elements from every Curium.scope.
      # @return [self]
      def keep = send_to_library(:curium_array_keep)

      # Moves the array to a device.
      # @param name [Device, String, Symbol] "cpu", "cuda" or "cuda:N"
      # @return [NArray] the array itself if it is on that device, else a copy there
      def to(name)
        target = Devices.find(name)
        target == device ? self : Call.open { |call| call.array(:curium_array_to, handle_id, target.index) }
      end

      # @return [NArray] a new, contiguous array with the same values
      def copy = dup

      private

      def send_to_library(function)
        Call.open { |call| call.invoke(function, first_handle.id) }
        self
      end
    end

    NArray.include(Storage)
  end
end
