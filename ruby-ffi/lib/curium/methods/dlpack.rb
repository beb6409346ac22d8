# frozen_string_literal: true

# Sharing arrays with other libraries through DLPack.
module Curium
  # Takes over another library's tensor, without a copy. Its elements must be ready in the order of the current
  # stream, so give the producer that one: +Stream.current(device).to_ptr+. Its deleter is called once the array is
  # freed or collected, and the device has finished with it. If this raises, the tensor is still the caller's.
  # @param tensor [FFI::Pointer, FFI::Struct] a +DLManagedTensorVersioned+
  # @param versioned [Boolean] false for the older +DLManagedTensor+
  # @return [NArray] an exported array, on the tensor's device
  def self.from_dlpack(tensor, versioned: true)
    function = versioned ? :curium_array_from_dlpack : :curium_array_from_dlpack_unversioned
    Tensors.take(tensor, versioned) { |pointer| Call.open { |call| call.array(function, pointer) } }
  end

  # A tensor has one owner and one of two layouts, and a mistake in either would crash. So the pointers that
  # NArray#to_dlpack makes remember theirs.
  module Tensors
    # Where the flags of a DLManagedTensorVersioned lie.
    FLAGS = 24
    READ_ONLY = 1

    class << self
      def offer(pointer, versioned) = pointer.tap { _1.instance_variable_set(:@dlpack, versioned ? :new : :old) }

      def take(tensor, versioned)
        pointer = pointer_to(tensor)
        case pointer.instance_variable_get(:@dlpack)
        when nil then yield pointer
        when versioned ? :new : :old then yield(pointer).tap { pointer.instance_variable_set(:@dlpack, :taken) }
        when :taken then raise ArgumentError, "this tensor has been imported already; call to_dlpack for another"
        else raise ArgumentError, "this tensor was made with versioned: #{!versioned}, so import it with that too"
        end
      end

      def stream_number(stream)
        return stream.to_ptr.address if stream.respond_to?(:to_ptr)
        return stream.to_i if stream in Integer | nil

        raise TypeError, "a stream is a Stream, a pointer, an Integer or nil, not #{Shown[stream]}"
      end

      private

      def pointer_to(tensor)
        return tensor.to_ptr if tensor in FFI::Pointer | FFI::Struct

        raise TypeError, "from_dlpack takes an FFI::Pointer to a tensor, not a #{tensor.class}"
      end
    end
  end
  private_constant :Tensors

  module Methods
    # An array as a tensor that other libraries take.
    module DLPack
      # Exports the array as {NArray#data_pointer} does, in any layout that strides express. Hand the result to one
      # consumer: the elements last until that calls the tensor's deleter, even if the array is freed.
      # +Bit+ goes as booleans, and a frozen array as read-only.
      # @param stream [Stream, FFI::Pointer, Integer, nil] the consumer's CUstream, whose later work follows what has
      #   been started on the array; nil for CUDA's legacy default stream, and -1 for none
      # @param versioned [Boolean] false for the older +DLManagedTensor+, which cannot be read-only
      # @return [FFI::Pointer] a +DLManagedTensorVersioned+
      def to_dlpack(stream: nil, versioned: true)
        check_writable unless versioned
        function = versioned ? :curium_array_to_dlpack : :curium_array_to_dlpack_unversioned
        tensor = Call.open { |call| call.pointer(function, handle_id, Tensors.stream_number(stream)) }
        tensor.put_uint64(Tensors::FLAGS, Tensors::READ_ONLY) if frozen? || @viewed&.frozen?
        Tensors.offer(tensor, versioned)
      end
    end

    NArray.include(DLPack)
  end
end
