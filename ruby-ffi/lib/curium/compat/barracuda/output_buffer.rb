# frozen_string_literal: true

module Barracuda
  # The first release's output. It starts as zeros, and its elements become Ruby's numbers when they are asked for.
  class OutputBuffer
    # @return [Symbol]
    attr_reader :data_type

    # @param type [Symbol] a key of TYPES
    # @param size [Integer]
    def initialize(type, size)
      raise ArgumentError, "the size of a buffer is an Integer, not #{size.inspect[0, 80]}" unless size.is_a?(Integer)

      @data_type = Type.named(type)
      @array = Curium.with_device("cpu") { ARRAY_CLASSES.fetch(@data_type).zeros(size).keep }
      @data = nil
    end

    def size = @array.size

    # @return [Array<Numeric>] what the last kernel left
    def data = @data ||= @array.to_a

    # @return [self]
    def read = tap { @data = nil }

    # Sets every element to 0.
    # @return [self]
    def clear
      @array.fill(0)
      read
    end

    private

    def initialize_copy(_source)
      @array = @array.dup.keep
      read
    end

    def lend(_wanted) = @array
    def returned(_array) = read
  end
end
