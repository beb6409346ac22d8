# frozen_string_literal: true

require_relative "block_function"

module Curium
  # What {Curium.kernel} gives. Any thread may call it, and so may another kernel.
  class KernelFunction
    include BlockFunction

    private_class_method :new

    def initialize(block)
      @block = block
      @variants = Kernels::Variant.list_for(block)
      @latest = nil
      @scope = nil
    end

    # Runs the block for each element of the arguments.
    # @param arguments [Array<NArray, Array, Numeric>] which are broadcast together
    # @raise [CompileError] for what is outside the subset
    # @return [NArray, Numeric, Array] an array for each result of the block, or if no argument is one, a number
    def call(*arguments)
      objects = arguments.unshift(@block)
      variant = @latest
      variant&.guard&.pass?(objects, @scope) ? variant.launcher.call(objects) : call_anew(objects.drop(1))
    end
    alias [] call

    private

    def run(arguments)
      NoHandle.refuse if arguments.any?(Methods::Objects)
      objects = [@block, *arguments]
      variant = Kernels::Variant.find(@variants, :kernel, objects)
      unless frozen?
        @scope = variant.guard.scope_in(objects)
        @latest = variant
      end
      variant.launcher.call(objects)
    end

    def call_anew(arguments)
      Kernels.check_count(:kernel, @block, arguments.size)
      if arguments.any?(Array)
        arguments = Operation.beside(arguments) { arguments.map { _1.is_a?(Array) ? array_for(_1) : _1 } }
      end
      return run(arguments) if arguments.any?(NArray)

      position = arguments.index { _1.is_a?(Numeric) } or raise ArgumentError, "#{inspect} needs an array or a number"
      arguments[position] = array_for(arguments[position])
      run(arguments).then { |results| results.is_a?(Array) ? results.map(&:extract) : results.extract }
    end

    # Ruby's Integers get 64 bits.
    def array_for(numbers)
      array = numbers.is_a?(TracedNumber) ? numbers.__send__(:array) : NArray.cast(numbers)
      array.is_a?(Int32) ? array.cast_to(Int64) : array
    end
  end
end
