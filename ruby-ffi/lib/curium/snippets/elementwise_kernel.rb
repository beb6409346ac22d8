# frozen_string_literal: true

require_relative "snippet"

module Curium
  # A kernel that is written as a few lines of CUDA C++ for one element, as in CuPy. It runs on a GPU, at the call,
  # and computes pending inputs as it goes.
  #
  # @example
  #   squared_error = Curium::ElementwiseKernel.new("T x, T y", "T z", "z = (x - y) * (x - y)")
  #   squared_error.call(a, 0.5)
  class ElementwiseKernel
    include Snippet

    # Defines the kernel, which is compiled at its first call.
    # @param inputs [String] such as "T x, float32 scale, raw int32 table"; one letter stands for any type
    # @param outputs [String] likewise
    # @param operation [String] statements that set the outputs; +i+ is the element's position, of +_ind.size()+
    # @param name [String, Symbol] for errors and profiles
    # @param preamble [String] declarations for the operation to use
    def initialize(inputs, outputs, operation, name = "kernel", preamble: "")
      define(:curium_elementwise_kernel_new, name, inputs, outputs, operation, name, preamble)
      @input_count, @output_count = Call.open do |call|
        call.invoke(:curium_elementwise_kernel_describe, @owner.id, call.output, call.output + 4)
        call.output.get_array_of_int32(0, 2)
      end
    end

    # Runs the kernel on each element of the inputs, which are broadcast together.
    # @param arguments [Array<NArray, Numeric, Boolean>] the inputs, and then every output or none
    # @param size [Integer, nil] the count of elements, where every array is raw
    # @return [NArray, Array<NArray>] the output, or the outputs; new ones start as zeros
    def call(*arguments, size: nil)
      given = arguments.drop(@input_count)
      given.grep(NArray) { _1.__send__(:check_writable) }
      list = [@owner.id, values_of(arguments), arguments.size, checked_size(size), Curium.device.index]
      made = Call.open { |call| call.list(:curium_elementwise_kernel_call, *list, count: @output_count) }
      outputs = arguments.size > @input_count ? given : made
      outputs.one? ? outputs.first : outputs
    end

    private

    def checked_size(size)
      return -1 if size.nil?
      return size if size.is_a?(Integer) && size >= 0 && size.bit_length < 64

      raise ArgumentError, "#{name}: the size must be a count, not #{Shown[size]}"
    end
  end
end
