# frozen_string_literal: true

require_relative "inputs"
require_relative "positional"

module Curium
  module NN
    # The functions that have no weights. Each gives an array of the input's shape and type.
    module Activations
      # The input where it is positive or NaN, and else 0.
      def relu(input) = Functions.compute(:nn_relu, Inputs.array(:relu, "the input", input))

      # The logistic function, <tt>1 / (1 + exp(-input))</tt>.
      def sigmoid(input) = Functions.compute(:nn_sigmoid, Inputs.array(:sigmoid, "the input", input))

      # The input times its sigmoid.
      def silu(input) = Functions.compute(:nn_silu, Inputs.array(:silu, "the input", input))

      # The input times the standard normal distribution function of it.
      # @param approximate [:none, :tanh] GPT-2 uses the second
      def gelu(input, approximate: :none)
        Functions.compute(:nn_gelu, Inputs.array(:gelu, "the input", input),
                          Inputs.choice(:gelu, "approximate", approximate, %i[none tanh]))
      end

      # The exponentials, scaled to add up to 1 along an axis.
      # @param dim [Integer] the axis, also as +axis:+
      def softmax(input, dim: -1, axis: dim)
        Functions.compute(:nn_softmax, Inputs.array(:softmax, "the input", input),
                          Inputs.integer(:softmax, "the axis", axis))
      end

      # The logarithm of {#softmax}, with no overflow on the way.
      # @param dim [Integer] the axis, also as +axis:+
      def log_softmax(input, dim: -1, axis: dim)
        Functions.compute(:nn_log_softmax, Inputs.array(:log_softmax, "the input", input),
                          Inputs.integer(:log_softmax, "the axis", axis))
      end

      # In training, zeros each element with probability +p+, and scales the rest to keep the mean. It draws as
      # NArray#rand does.
      def dropout(input, p: 0.5, training: true)
        Functions.compute(:nn_dropout, Inputs.array(:dropout, "the input", input), Inputs.real(:dropout, "p", p),
                          Inputs.flag(:dropout, "training", training))
      end

      Positional.allow_for(self)
    end
  end
end
