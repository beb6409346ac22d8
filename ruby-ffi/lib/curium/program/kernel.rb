# frozen_string_literal: true

require_relative "launch"

module Curium
  class Program
    # One kernel of a program.
    class Kernel
      private_class_method :new

      # @param gpu [Device, nil] nil for OpenCL
      def initialize(owner, gpu)
        @owner = owner
        @gpu = gpu
        @idle = [] # launches that no thread or fiber is using
        @may_write = Call.open do |call|
          count = call.int32(:curium_kernel_parameter_count, owner.id)
          Array.new(count) { call.int32(:curium_kernel_may_write, owner.id, _1) == 1 }
        end
      end

      # @return [String] such as "saxpy(float, float const*, float*, int)"
      def signature = Call.open { |call| Values.take_string(call.pointer(:curium_kernel_signature, @owner.id)) }

      # Checks the arguments against the signature, and starts the kernel. Pending results keep the values that
      # its outputs had before.
      # @param arguments [Array<NArray, Numeric, Boolean, nil>] nil is a null pointer
      # @param grid [Integer, Array<Integer>, nil] in blocks, x first; by default it covers the largest array
      # @param block [Integer, Array<Integer>, nil] in threads; by default the size that occupies the GPU best
      # @param shared_memory [Integer] the bytes of +extern __shared__+ memory in each block
      # @param stream [Stream, nil] by default the current one
      # @raise [ArgumentError, TypeError, RangeError] before the launch, for what does not fit the signature
      # @return [nil]
      def call(*arguments, grid: nil, block: nil, shared_memory: 0, stream: nil)
        start(arguments, grid, block, shared_memory, stream)
      end

      def inspect = "#<#{self.class} #{signature}>"

      private

      def start(arguments, grid, block, shared_memory, stream)
        stream = stream ? checked_stream(stream) : Thread.current[:curium_stream]
        launch = @idle.pop || Launch.new(@owner.id, @may_write)
        launch.start(arguments, grid, block, shared_memory, stream)
      ensure
        @idle << launch if launch
      end

      def checked_stream(stream)
        raise TypeError, "a kernel runs on a Stream, not #{stream.inspect[0, 80]}" unless stream.is_a?(Stream)
        return stream if @gpu.nil? || stream.device == @gpu

        raise DeviceError, "#{signature}: the stream is on #{stream.device}, but the kernel is on #{@gpu}"
      end
    end
  end
end
