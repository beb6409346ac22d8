# frozen_string_literal: true

require_relative "function"
require_relative "positional"

module Curium
  module NN
    # The functions that have no weights. Each gives an array of the input's shape and type.
    module Activations
      RELU, SIGMOID, SILU = %i[relu sigmoid silu].map { Function.new(_1, "the input") }
      GELU = Function.new(:gelu, "the input", "approximate")
      SOFTMAX, LOG_SOFTMAX = %i[softmax log_softmax].map { Function.new(_1, "the input", "the axis") }
      DROPOUT = Function.new(:dropout, "the input", "p", "training")
      private_constant(*constants)

      # The input where it is positive or NaN, and else 0.
      def relu(input) = RELU.call(input)

      # The logistic function, <tt>1 / (1 + exp(-input))</tt>.
      def sigmoid(input) = SIGMOID.call(input)

      # The input times its sigmoid.
      def silu(input) = SILU.call(input)

      # The input times the standard normal distribution function of it.
      # @param approximate [:none, :tanh] GPT-2 uses the second
      def gelu(input, approximate: :none)
        GELU.call(input, Inputs.choice(:gelu, "approximate", approximate, %i[none tanh]) == 1)
      end

      # The exponentials, scaled to add up to 1 along an axis.
      # @param dim [Integer] the axis, also as +axis:+
      def softmax(input, dim: -1, axis: dim) = SOFTMAX.call(input, axis)

      # The logarithm of {#softmax}, with no overflow on the way.
      # @param dim [Integer] the axis, also as +axis:+
      def log_softmax(input, dim: -1, axis: dim) = LOG_SOFTMAX.call(input, axis)

      # In training, zeros each element with probability +p+, and scales the rest to keep the mean. It draws as
      # NArray#rand does.
      def dropout(input, p: 0.5, training: true) = DROPOUT.call(input, p, training)

      Positional.allow_for(self)
    end
  end
end
