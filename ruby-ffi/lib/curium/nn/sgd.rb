# frozen_string_literal: true

require_relative "optimizer"

module Curium
  module NN
    # Stochastic gradient descent, as PyTorch's with no dampening.
    class SGD < Optimizer
      # An optimiser for an array, or for Hashes, Arrays and Structs of arrays.
      def initialize(parameters, learning_rate: 1e-3, momentum: 0.0, weight_decay: 0.0, nesterov: false)
        @settings = [Inputs.real(:SGD, "momentum", momentum).to_f, Inputs.real(:SGD, "weight_decay", weight_decay).to_f,
                     Inputs.flag(:SGD, "nesterov", nesterov)]
        super(parameters, learning_rate, momentum.zero? ? [] : %w[velocity])
      end

      private

      def update(parameters, gradients, moments)
        lists = handles(parameters, gradients, moments.flatten(1))
        Call.open { _1.invoke(:curium_sgd_step, *lists, parameters.size, Handle.id_of(@rate), *@settings) }
      end
    end
  end
end
