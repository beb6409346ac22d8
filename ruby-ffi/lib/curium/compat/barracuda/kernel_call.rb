# frozen_string_literal: true

# One call of a kernel.
module Barracuda
  # Lends buffers to a kernel of Curium's, and reads the outputs back.
  class KernelCall
    def self.with_own_errors
      yield
    rescue Curium::CompileError => e
      raise SyntaxError, e.message
    rescue Curium::DeviceError, Curium::OutOfMemoryError => e
      raise OpenCLError, e.message
    end

    def initialize(kernel, arguments)
      @kernel = kernel
      @times = (times_in(arguments.pop) if arguments.last.is_a?(Hash))
      @arguments = arguments.map { _1.is_a?(Array) && !_1.is_a?(Buffer) ? Buffer.new(_1) : _1 }
      @lent = {}.compare_by_identity
    end

    # @return [Buffer, OutputBuffer, Array, nil]
    def run
      Curium.scope do
        launch(@arguments.zip(pointee_types).map { |argument, type| value_of(argument, type) })
        @outputs = @lent.filter_map { |buffer, array| buffer.__send__(:returned, array) }
        nil # or the scope would search the outputs for arrays
      end
      @outputs.size > 1 ? @outputs : @outputs.first
    end

    private

    # The first release calls it worker_size.
    def times_in(options)
      case options.to_a
      in [[:times | :worker_size, Integer => times]] if times >= 0 then times
      else raise ArgumentError, "the options must be {times: COUNT}, not #{options.inspect[0, 80]}"
      end
    end

    # @return [Array<Symbol, nil>] for each parameter, its key of TYPES, if it has one
    def pointee_types
      @kernel.signature[/\((.*)\)/, 1].split(", ").map { |type| type[/\A[a-z]+/]&.to_sym.then { _1 if TYPES.key?(_1) } }
    end

    def value_of(argument, type)
      case argument
      when Buffer, OutputBuffer then @lent[argument] ||= argument.__send__(:lend, type)
      when Type then value_of(argument.object, type)
      when Numeric then argument
      else raise TypeError, "a kernel takes numbers, Arrays and buffers, not #{argument.inspect[0, 80]}"
      end
    end

    def launch(values)
      @kernel.call(*values, grid: @times || @lent.keys.map(&:size).max || 1)
    rescue TypeError => e
      raise ArgumentError, e.message # as Barracuda does for a parameter that cannot take its argument
    end
  end
  private_constant :KernelCall
end
