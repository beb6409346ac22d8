# frozen_string_literal: true

module Curium
  # Checks arguments, and puts them in the form that the C library takes.
  # An error names the method and the argument.
  module Arguments
    class << self
      # A Float is truncated, as in Numo.
      # @return [Integer]
      def integer(method, name, value)
        return value.to_int if value.is_a?(Numeric) && value.real? && value.finite?

        raise TypeError, "#{method}: #{name} must be an Integer, not #{Shown[value]}"
      end

      # As {integer}, within the range of C's int64_t.
      def int64(method, name, value) = Values.int64(integer(method, name, value))

      # @return [Numeric]
      def number(method, name, value)
        value.is_a?(Numeric) ? value : raise(TypeError, "#{method}: #{name} must be a number, not #{Shown[value]}")
      end

      # @return [Array]
      def list(method, name, value)
        return value if value.is_a?(Array)
        raise RangeError, "#{method}: #{name} must come to an end" if (value in Enumerator) && value.size&.infinite?
        return value.to_a if value.is_a?(Enumerable) && !value.is_a?(Hash)

        raise TypeError, "#{method}: #{name} must be an Array, not #{value.is_a?(NArray) ? value.class : Shown[value]}"
      end

      # The caller keeps the arrays alive during the call.
      # @return [Array(String, Integer)] a C list of their handles, and its length
      def handles(arrays) = [arrays.map { Handle.id_of(_1) }.pack("Q*"), arrays.size]
    end
  end
  private_constant :Arguments
end
