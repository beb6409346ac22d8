# frozen_string_literal: true

module RbCUDA
  # Doubles on the GPU, in the current context. As in the gem, only cudaFree releases them.
  class Dev_Array
    ELEMENT_SIZE = 8
    private_constant :ELEMENT_SIZE

    # @return [Integer] how many doubles it holds
    attr_reader :size

    # @param shape [Array<Integer>]
    def initialize(shape)
      unless shape.is_a?(Array) && shape.any? && shape.all? { _1.is_a?(Integer) && _1 >= 0 }
        raise ArgumentError, "cudaMalloc takes a shape such as [rows, columns], not #{shape.inspect[0, 80]}"
      end

      @size = shape.reduce(:*)
      @pointer = Curium::CUDA::Runtime.cudaMalloc(size * ELEMENT_SIZE)
    end

    # @return [FFI::Pointer] on the device, for Curium::CUDA
    def to_ptr = @pointer || raise(Curium::UnallocatedError, "the Dev_Array was freed")

    # @return [Array<Float>] the first elements
    def read(count)
      host = FFI::MemoryPointer.new(bytes(count, size))
      Curium::CUDA::Runtime.cudaMemcpy(host, to_ptr, host.size, :cudaMemcpyDeviceToHost)
      host.read_array_of_double(count)
    end

    # Sets the first elements.
    # @param source [Array<Numeric>, Dev_Array]
    # @return [nil]
    def write(source, count)
      unless source.is_a?(Array) || source.is_a?(Dev_Array)
        raise TypeError, "cudaMemcpy: expected an Array or a Dev_Array, not #{source.class}"
      end

      length = bytes(count, [size, source.size].min)
      source = FFI::MemoryPointer.new(length).write_array_of_double(source.first(count)) if source.is_a?(Array)
      Curium::CUDA::Runtime.cudaMemcpy(to_ptr, source.to_ptr, length, :cudaMemcpyDefault)
      nil
    end

    # @return [nil]
    def free
      pointer = @pointer
      @pointer = nil
      Curium::CUDA::Runtime.cudaFree(pointer)
      nil
    end

    private

    def bytes(count, most)
      return count * ELEMENT_SIZE if count.is_a?(Integer) && count.between?(0, most)

      raise ArgumentError, "cudaMemcpy: cannot copy #{count.inspect} elements, since there are #{most}"
    end
  end
end
