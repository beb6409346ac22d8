# frozen_string_literal: true

module Curium
  # The arrays of the real Numo, when a program has loaded both.
  module RealNumo
    class << self
      def array?(value) = !!defined?(::Numo::NArray) && value.is_a?(::Numo::NArray) && !value.is_a?(NArray)

      # An RObject gets the type that NArray.cast picks for its elements.
      # @return [NArray] a copy
      def import(source, device)
        refuse_in_trace if Thread.current[:curium_trace]
        names = ElementType::ALL.map(&:name) & ::Numo.constants
        type = names.find { source.is_a?(::Numo.const_get(_1)) }&.then { Curium.const_get(_1) }
        Curium.with_device(device) do
          next NArray.cast(source.to_a) unless type

          source.empty? ? type.new(source.shape) : type.from_binary(source.to_binary, source.shape)
        end
      end

      private

      # A replay would keep the elements that the array had.
      def refuse_in_trace
        Compiling.refuse("an array of the real Numo", "cast it outside the block, and pass or capture the copy")
      end
    end
  end
  private_constant :RealNumo
end
