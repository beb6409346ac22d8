# frozen_string_literal: true

module Curium
  class Program
    # One kernel of a program.
    class Kernel
      private_class_method :new

      def initialize(launcher)
        @launcher = launcher
        define_singleton_method(:call, launcher.entry) # the same, with less in the way
      end

      # @return [String] its name and parameters, such as "saxpy(float, float const*, float*, int)"
      def signature = @launcher.signature

      # Checks the arguments against the signature, and starts the kernel. Pending results keep the values that
      # its outputs had before.
      # @overload call(*arguments, grid: nil, block: nil, shared_memory: 0, stream: nil)
      # @param arguments [Array<NArray, Numeric, Boolean, nil>] nil is a null pointer
      # @param grid [Integer, Array<Integer>, nil] in blocks, x first; by default it covers the largest array
      # @param block [Integer, Array<Integer>, nil] in threads; by default the size that occupies the GPU best
      # @param shared_memory [Integer] the bytes of +extern __shared__+ memory in each block
      # @param stream [Stream, nil] by default the current one
      # @raise [ArgumentError, TypeError, RangeError] before the launch, for what does not fit the signature
      # @return [nil]
      def call(...) = @launcher.entry.bind_call(self, ...)

      def inspect = "#<#{self.class} #{signature}>"
    end
  end
end
