# frozen_string_literal: true

require_relative "nn/activations"
require_relative "nn/adam"
require_relative "nn/layers"
require_relative "nn/sgd"
require_relative "nn/windows"

module Curium
  # Neural networks: functions with the names, argument order and weight layouts of +torch.nn.functional+, and
  # optimisers. A keyword may also be given by its position. Half types compute in single precision and round once.
  module NN
    include Activations
    include Layers
    include Windows
    prepend Positional
    extend self # rubocop:disable Style/ModuleFunction -- its functions come from other modules

    private_constant :Activations, :Function, :Inputs, :Layers, :Parameters, :Positional, :Windows
  end
end
