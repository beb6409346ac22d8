# frozen_string_literal: true

# Element-wise functions.
module Curium
  # An element-wise maths function.
  module MathFunctions
    # One method for each that the library has. What includes this module defines +apply+ and +cast+.
    Operation::ALL.each_value.select(&:math?).each do |operation|
      define_method(operation.name) { |*arguments| apply(operation, arguments) }
    end

    # @return [NArray] the standard normal distribution function
    def ndtr(values) = Functions.compute(:ndtr, cast(values))

    # @return [NArray] the inverse of {#ndtr}
    def ndtri(probabilities) = Functions.compute(:ndtri, cast(probabilities))

    # @return [Array(NArray, Int32)] fractions from 0.5 up to 1, and the powers of two that they go with
    def frexp(values)
      floats = cast(values).view
      [Operation[:mantissa].apply([floats]), Operation[:exponent].apply([floats])]
    end
  end
  private_constant :MathFunctions

  # The maths functions, such as +NMath.exp(x)+ and +NMath.atan2(y, x)+. They take arrays, nested Arrays and
  # numbers, and compute integers as DFloat.
  module NMath
    extend MathFunctions

    class << self
      private

      def apply(operation, arguments)
        first = arguments[0]
        id = first.__send__(:id_unless_inplace) if arguments.size == 1 && first.is_a?(NArray)
        (Deferring.unary(operation.number, id) if id) || operation.apply_to_any(arguments)
      end

      def cast(values) = NArray.cast(values).then { Handle.of(_1).type.inexact? ? _1 : _1.cast_to(DFloat) }
    end
  end

  # A float or complex class's own +Math+: the same functions, with their arguments cast to that type.
  class TypedMath < Module
    include MathFunctions

    def initialize(type)
      super()
      @type = type
    end

    Methods.classes_of(Methods::Inexact).each { _1.const_set(:Math, new(_1)) }

    private

    def apply(operation, arguments) = operation.apply_as(@type, arguments)
    def cast(values) = @type.cast(values)
  end
  private_constant :TypedMath
end
