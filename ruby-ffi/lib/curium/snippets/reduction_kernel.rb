# frozen_string_literal: true

require_relative "snippet"

module Curium
  # A reduction that is written as a few expressions of CUDA C++, as in CuPy. It runs on a GPU, at the call, and
  # computes pending inputs as it goes.
  #
  # @example
  #   norm = Curium::ReductionKernel.new("T x", "T y", "x * x", "a + b", "y = sqrt(a)", "0")
  #   norm.call(points, axis: 1)
  class ReductionKernel
    include Snippet

    # Defines the kernel, which is compiled at its first call.
    # @param inputs [String] such as "T x, float32 scale, raw int32 table"; one letter stands for any type
    # @param output [String] one parameter
    # @param map [String] an expression for one element's state; +i+ is its position through the reduced axes
    # @param reduce [String] an expression that merges the states +a+ and +b+, in any order and grouping
    # @param finish [String] statements that set the output from the state +a+ of +_count+ elements
    # @param identity [String, Numeric] the state of no elements
    # @param name [String, Symbol] for errors and profiles
    # @param reduce_type [String, nil] the C++ type of a state, of 16 bytes at most; nil for the output's
    # @param preamble [String] declarations for the rest to use
    def initialize(inputs, output, map, reduce, finish, identity, name = "kernel", reduce_type: nil, preamble: "") # rubocop:disable Metrics/ParameterLists -- CuPy's
      define(:curium_reduction_kernel_new, name,
             inputs, output, map, reduce, finish, identity, name, reduce_type, preamble)
    end

    # Reduces the inputs along axes.
    # @param inputs [Array<NArray, Numeric, Boolean>] which are broadcast together
    # @param axis [Integer, Array<Integer>, nil] nil for every axis
    # @return [NArray, Numeric] a number if no axis is left
    def call(*inputs, axis: nil, keepdims: false)
      axes = axis.nil? ? [] : [axis].flatten
      list = [@owner.id, values_of(inputs), inputs.size, Values.pack(axes), axes.size, keepdims ? ABI::KEEPDIMS : 0]
      Call.open { |call| call.array(:curium_reduction_kernel_call, *list) }.extract
    end
  end
end
