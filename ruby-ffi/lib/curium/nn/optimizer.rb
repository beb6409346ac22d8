# frozen_string_literal: true

require_relative "inputs"
require_relative "parameters"

module Curium
  module NN
    # What the optimisers share. All that changes is in arrays, so a step can be part of a compiled function.
    class Optimizer
      TIES = "; if that weight was tied to another, tie it again first"
      private_constant :TIES

      # Sets up the state for some parameters. Use {SGD}, {Adam} or {AdamW}.
      # @param parameters [NArray, Hash, Array, Struct] arrays of floats on one device, nested in any way
      # @param moments [Array<String>] the name of each array that is kept for a parameter
      def initialize(parameters, learning_rate, moments)
        @parameters = Parameters.new(title, parameters)
        Curium.with_device(@parameters.arrays.first.device) do
          @rate = DFloat.zeros(1).evaluate
          @moments = moments.to_h { |name| [name, @parameters.arrays.map { zeros_for(_1) }] }
        end
        self.learning_rate = learning_rate
        update([], [], moments.map { [] }) # which checks the settings
      end

      # @return [Float] the current learning rate
      def learning_rate = @rate[0]

      # Sets the learning rate. A compiled step sees the change.
      def learning_rate=(rate)
        if Inputs.real(title, "the learning rate", rate).is_a?(TracedNumber)
          refuse_unless(@rate.dup.store(rate).then { _1.isfinite & (_1 >= 0) })
        elsif !(0...Float::INFINITY).cover?(rate)
          raise ArgumentError, "#{title}: the learning rate is #{rate}, but must be at least 0"
        end

        @rate.store(rate)
      end

      # Updates the parameters in place.
      # @param gradients in the structure of the parameters, as {Curium.grad} gives them
      # @return [self]
      def step(gradients)
        arrays = @parameters.arrays.each { _1.__send__(:check_writable) }
        update(arrays, @parameters.gradients_in(gradients), @moments.values)
        self
      end

      # @return [Hash{String => NArray}] a copy of the rate and of all that it has learnt, as {Curium.save} takes it
      def state = own_state.transform_values(&:dup)

      # Goes on from the {#state} of an optimiser of this kind, on any device. It leaves the parameters alone.
      # @param state [Hash{String => NArray}]
      # @return [self]
      def restore(state)
        raise TypeError, "#{title}: the state must be a Hash, not #{Shown[state]}" unless state.is_a?(Hash)

        given = state.transform_keys(&:to_s)
        pairs = own_state.map { |name, array| [array, checked(name, given.delete(name), array)] }
        raise ArgumentError, "#{title}: the state has #{given.keys.first.inspect}, which is not its own" if given.any?

        self.learning_rate = pairs.first.last[0] # which checks it
        pairs.each { |array, values| array.store(values) }
        self
      end

      def inspect = "#<#{self.class} of #{@parameters.arrays.size} parameters>"

      private

      # A copy has a state of its own, for the same parameters.
      def initialize_copy(_original)
        @rate = @rate.dup
        @moments = @moments.transform_values { _1.map(&:dup) }
      end

      def title = self.class.name.to_s[/\w*\z/]

      def refuse_unless(is_valid_rate)
        message = "#{title}: the learning rate must be finite and at least 0"
        return Compiling.trace.check(~is_valid_rate, ArgumentError, message) if Compiling.trace

        raise ArgumentError, message unless is_valid_rate.all?
      end

      def zeros_for(parameter) = (parameter.is_a?(DFloat) ? DFloat : SFloat).zeros(parameter.shape).evaluate

      def own_state
        moments = @moments.flat_map { |kind, arrays| @parameters.names.map { "#{kind}.#{_1}" }.zip(arrays) }
        { "learning_rate" => @rate, **moments.to_h }
      end

      def checked(name, values, array)
        raise ArgumentError, "#{title}: the state has no #{name.inspect}#{TIES if name.include?('.')}" unless values
        return values.to(array.device) if Inputs.array(title, name.inspect, values).shape == array.shape

        raise NArray::ShapeError, "#{title}: the state's #{name.inspect} has shape #{values.shape}, not #{array.shape}"
      end

      def handles(*lists) = lists.map { Arguments.handles(_1).first }
    end
  end
end
