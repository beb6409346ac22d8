# frozen_string_literal: true

module Curium
  # Checks on the arguments that the gem computes with. An error names the method and the argument.
  module Arguments
    class << self
      # A Float is truncated, as in Numo.
      # @return [Integer]
      def integer(method, name, value)
        return value.to_int if value.is_a?(Numeric) && value.real? && value.finite?

        raise TypeError, "#{method}: #{name} must be an Integer, not #{Shown[value]}"
      end

      # @return [Numeric]
      def number(method, name, value)
        value.is_a?(Numeric) ? value : raise(TypeError, "#{method}: #{name} must be a number, not #{Shown[value]}")
      end

      # @return [Array]
      def list(method, name, value)
        return value if value.is_a?(Array)
        return value.to_a if value.is_a?(Enumerable) && !value.is_a?(Hash)

        raise TypeError, "#{method}: #{name} must be an Array, not #{value.is_a?(NArray) ? value.class : Shown[value]}"
      end
    end
  end
  private_constant :Arguments
end
