# frozen_string_literal: true

require_relative "optimizer"

module Curium
  module NN
    # Adam, as PyTorch's. Its weight decay is added to the gradient.
    class Adam < Optimizer
      # An optimiser for an array, or for Hashes, Arrays and Structs of arrays.
      def initialize(parameters, learning_rate: 1e-3, betas: [0.9, 0.999], eps: 1e-8, weight_decay: 0.0)
        raise ArgumentError, "#{title}: betas must be two numbers, not #{Shown[betas]}" unless betas in [_, _]

        settings = { "a beta" => betas, "eps" => [eps], "weight_decay" => [weight_decay] }
        @settings = settings.flat_map { |name, values| values.map { Inputs.real(title, name, _1).to_f } }
        super(parameters, learning_rate, %w[mean square])
        @steps = Curium.with_device(@rate.device) { Int64.zeros(1).evaluate }
      end

      private

      def initialize_copy(original)
        super
        @steps = @steps.dup
      end

      def own_state = super.merge("steps" => @steps)

      def update(parameters, gradients, moments)
        steps = parameters.empty? ? @rate.cast_to(Int64) : @steps # a check of the settings is no step
        numbers = [Handle.id_of(steps), Handle.id_of(@rate), *@settings, is_a?(AdamW) ? 1 : 0]
        Call.open { _1.invoke(:curium_adam_step, *handles(parameters, gradients, *moments), parameters.size, *numbers) }
        steps
      end
    end

    # Adam with a weight decay that shrinks the parameters directly.
    class AdamW < Adam
      # It takes the arguments of {Adam}.
      def initialize(parameters, weight_decay: 0.01, **settings) = super
    end
  end
end
