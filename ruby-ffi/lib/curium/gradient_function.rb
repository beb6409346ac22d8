# frozen_string_literal: true

require_relative "block_function"

module Curium
  # What {Curium.grad} and {Curium.value_and_grad} give. Any thread may call it.
  class GradientFunction
    include BlockFunction

    private_class_method :new

    def initialize(block, with_value:)
      raise ArgumentError, "Curium.grad and value_and_grad need a block" unless block

      @block = block
      @with_value = with_value
    end

    # Runs the block, and differentiates it by the first argument. The block gets copies in its first argument, so its
    # writes to those are its own.
    # @raise [GradientError] for what has no derivative
    # @return the gradient, or the block's value and the gradient
    def call(first, *others, **keywords)
      Compiling::HiddenArrays.refuse(:grad, first)
      arrays = []
      Compiling::Tree.each_leaf(first, []) { arrays << Differentiating.array_for(_1) }
      Differentiating::Tape.open(arrays) do |tape|
        value = @block.call(shaped_as(first, tape.placeholders), *others, **keywords)
        gradient = shaped_as(first, tape.gradients(target_in(value)))
        @with_value ? [with_plain_numbers(value), gradient] : gradient
      end
    end
    alias [] call

    private

    def shaped_as(tree, arrays) = Compiling::Tree.map(tree) { _1.is_a?(NArray) ? arrays.shift : arrays.shift.extract }

    # @return [NArray, nil] nil for a constant
    def target_in(value)
      target = @with_value && value.is_a?(Array) ? value.first : value
      return Differentiating.array_for(target) if target in NArray | TracedNumber
      return if target in Float | Integer

      raise TypeError, "grad: the block gives #{Shown[target]}, not a real number or an array of one"
    end

    # The numbers become plain, unless an enclosing gradient needs them.
    def with_plain_numbers(value)
      Compiling::Tree.map(value) { (_1 in Differentiating::TapedNumber) ? Differentiating.array_for(_1).extract : _1 }
    end
  end
end
