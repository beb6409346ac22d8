# frozen_string_literal: true

module Curium
  module RawCalls
    # Copies of the numbers of one type that were lately given for scalars, such as cuBLAS's alpha. A program repeats
    # most of them, and a copy that is never written again can be shared by every thread.
    class Boxes
      CAPACITY = 256

      @all = {}

      def self.of(type) = @all[type] ||= new(type)

      # @return [Hash{Numeric => FFI::Pointer}]
      attr_reader :known

      def initialize(type)
        @type = type
        @known = {}.compare_by_identity
      end

      # @return [FFI::Pointer, nil] nil unless it is a number
      def add(number)
        return unless number.is_a?(Numeric)

        @known.clear if @known.size >= CAPACITY
        @known[number] = @type.allocate.tap { @type.write(_1, 0, number, Borrowed.new(nil)) }
      end
    end
  end
end
