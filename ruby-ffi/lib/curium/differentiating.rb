# frozen_string_literal: true

# Gradients.
module Curium
  # What is behind {Curium.grad}.
  module Differentiating
    { CustomCall: "custom_call", Numbers: "numbers", Tape: "tape", TapedNumber: "taped_number" }.each do |name, file|
      autoload name, "#{__dir__}/differentiating/#{file}"
    end

    # @return [GradientFunction]
    def self.function_for(block, with_value:)
      Parts.load(:grad)
      GradientFunction.__send__(:new, block, with_value:)
    end

    # @return [NArray] the array itself, or one with no axes for a real number
    def self.array_for(value)
      case value
      when NArray then value
      when TracedNumber then value.__send__(:array)
      when Float then DFloat.new.fill(value)
      else raise TypeError, "grad: #{Shown[value]} is neither an array nor a Float"
      end
    end

    # @return the same value, with no derivative
    def self.constant_for(value)
      case value
      when NArray then Functions.compute(:stop_gradient, value)
      when TracedNumber then constant_for(array_for(value)).extract
      when Overriding then value.__send__(:map_values) { constant_for(_1) }
      else
        return value unless (value in Enumerator) || Compiling::HiddenArrays.in?(value)

        raise TypeError, "stop_gradient: #{Shown[value]} may hold arrays; pass them in Arrays, Hashes or Structs"
      end
    end
  end
  private_constant :Differentiating

  autoload :GradientFunction, "#{__dir__}/gradient_function"

  class << self
    # Gives a function that differentiates the block's one real result by its first argument: an array of floats or a
    # Float, or Arrays, Hashes and Structs of them. The gradient has that structure.
    # @example
    #   Curium.grad { |w, x, y| ((x.dot(w) - y)**2).mean }.call(w, x, y)
    # @return [GradientFunction]
    def grad(&block) = Differentiating.function_for(block, with_value: false)

    # As {grad}, but the function gives the block's value and the gradient. The value may be an Array, whose first
    # element is differentiated.
    # @return [GradientFunction]
    def value_and_grad(&block) = Differentiating.function_for(block, with_value: true)

    # @return a constant copy of the arrays, sparse matrices and numbers, also in Arrays, Hashes and Structs
    def stop_gradient(value)
      Parts.load(:grad)
      Compiling::HiddenArrays.refuse(:stop_gradient, value)
      Compiling::Tree.map(value) { Differentiating.constant_for(_1) }
    end

    # Gives a function of arrays with a derivative of its own. The block gives an array, and something to call with the
    # cotangent of that, which gives one for each array among the arguments.
    # @example
    #   straight_through = Curium.custom_gradient { |x| [x.round, ->(cotangent) { cotangent }] }
    # @return [Proc]
    def custom_gradient(&block)
      raise ArgumentError, "Curium.custom_gradient needs a block" unless block

      Parts.load(:grad)
      ->(*arguments, **keywords) { Differentiating::CustomCall.new(arguments, keywords).run(block) }
    end
  end
end
