# frozen_string_literal: true

module Curium
  module RawCalls
    # The parameters that a call has left out: their memory, and then their values.
    class Outputs
      # @param natives [Hash{Parameter => Object}] what ffi is to be given, which this completes
      def initialize(function, invocation, natives)
        @function = function
        @invocation = invocation
        @natives = natives
        @elements = function.outputs.to_h { [_1, element_of(_1)] }
        @counter = function.outputs.find { |output| function.outputs.any? { _1.length == output.name } }
        @lengths = {}
      end

      # @yield to make the call: twice if it has first to say how long its lists are
      # @return the block's value
      def fill
        lists, singles = @function.outputs.partition(&:length)
        singles.each { @natives[_1] = @elements[_1].allocate }
        status = yield if @counter
        lists.each { @natives[_1] = @elements[_1].allocate(@lengths[_1] = length_of(_1)) }
        @counter && @lengths.value?(0) ? status : yield
      end

      # @return [Object] the one value, or an Array of them
      def values
        all = (@function.outputs - [@counter]).map { value_of(_1) }
        all.size == 1 ? all.first : all
      end

      private

      def element_of(output)
        if @invocation.side_of(output) == :device
          raise ArgumentError, "#{output.place}: the handle's pointer mode puts it on the device, " \
                               "so pass an array there"
        end
        @invocation.element_of(output) or
          raise ArgumentError, "#{output.place}: Ruby has no value of this type, so pass memory for it"
      end

      def length_of(list)
        return value_of(@counter) if @counter

        given = @function.parameter(list.length)
        length = Integer(list.length, exception: false) || (given ? @natives.fetch(given) : ask(list.length))
        length.negative? ? raise(RangeError, "#{given.place}: #{length} is negative") : length
      end

      def ask(function) = @function.library.function(function.to_sym).call(@natives.values_at(*@function.inputs))

      def value_of(output)
        element = @elements[output]
        return element.read_list(@natives[output], 0, @lengths[output]) if output.length

        value = element.read(@natives[output], 0)
        value.is_a?(Fields) && element.number? ? Complex(value[:x], value[:y]) : value
      end
    end
  end
end
