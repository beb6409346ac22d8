# frozen_string_literal: true

module Curium
  module Differentiating
    # One call of a function from {Curium.custom_gradient}.
    class CustomCall
      def initialize(arguments, keywords)
        Compiling::HiddenArrays.refuse(:custom_gradient, [arguments, keywords])
        @inputs = []
        @arguments, @keywords = Compiling::Tree.map([arguments, keywords]) { constant_for(_1) }
      end

      # @return [NArray]
      def run(block)
        value, @pullback = block.call(*@arguments, **@keywords)
        unless (value in NArray) && @pullback.respond_to?(:call)
          raise TypeError, "custom_gradient: the block must give an array, and something to call for its derivative"
        end

        tapes = Tape::OPEN.keys # which other threads may change
        return value if tapes.empty?

        tag = object_id
        tapes.each { _1.custom_calls[tag] = self }

        Call.open { _1.array(:curium_custom_gradient, Handle.id_of(value), *Arguments.handles(@inputs), tag) }
      end

      # @return [Array<NArray>] a cotangent for each input
      def pull_back(cotangent)
        given = []
        Compiling::Tree.each_leaf(@pullback.call(cotangent), []) { given << _1 }
        given.zip(@inputs).map do |part, input|
          next part if part in NArray
          next input.new_zeros if part.nil? && input

          raise TypeError, "custom_gradient: the derivative gives #{Shown[part]}, not an array"
        end
      end

      private

      def constant_for(leaf)
        if (leaf in TracedNumber) && leaf.__send__(:parts_in, Compiling.trace).first.nil?
          raise GradientError, "custom_gradient: a number would lose its derivative; pass an array instead"
        end
        return leaf unless leaf in NArray

        @inputs << leaf
        Curium.stop_gradient(leaf)
      end
    end
  end
end
