# frozen_string_literal: true

# Element-wise functions. NMath and TypedMath give MathFunctions its +apply+ and +cast+.
module Curium
  # An element-wise maths function.
  module MathFunctions
    # @!method sqrt(x)
    #   The square root.
    # @!method cbrt(x)
    #   The cube root.
    # @!method exp(x)
    #   e to the power +x+.
    # @!method exp2(x)
    #   2 to the power +x+.
    # @!method exp10(x)
    #   10 to the power +x+.
    # @!method expm1(x)
    #   <tt>exp(x) - 1</tt>, accurate near 0.
    # @!method log(x)
    #   The natural logarithm.
    # @!method log2(x)
    #   The logarithm to base 2.
    # @!method log10(x)
    #   The logarithm to base 10.
    # @!method log1p(x)
    #   <tt>log(1 + x)</tt>, accurate near 0.
    # @!method sin(x)
    #   The sine, of radians.
    # @!method cos(x)
    #   The cosine, of radians.
    # @!method tan(x)
    #   The tangent, of radians.
    # @!method asin(x)
    #   The inverse sine.
    # @!method acos(x)
    #   The inverse cosine.
    # @!method atan(x)
    #   The inverse tangent.
    # @!method atan2(y, x)
    #   The angle of the point <tt>(x, y)</tt>, from -pi to pi.
    # @!method sinh(x)
    #   The hyperbolic sine.
    # @!method cosh(x)
    #   The hyperbolic cosine.
    # @!method tanh(x)
    #   The hyperbolic tangent.
    # @!method asinh(x)
    #   The inverse hyperbolic sine.
    # @!method acosh(x)
    #   The inverse hyperbolic cosine.
    # @!method atanh(x)
    #   The inverse hyperbolic tangent.
    # @!method sinc(x)
    #   <tt>sin(x) / x</tt>, and 1 at 0. Unlike NumPy's, it does not scale +x+ by pi.
    # @!method hypot(x, y)
    #   <tt>sqrt(x**2 + y**2)</tt>, with no overflow on the way.
    # @!method ldexp(fraction, exponent)
    #   <tt>fraction * 2**exponent</tt>, the inverse of {#frexp}.
    # @!method erf(x)
    #   The error function.
    # @!method erfc(x)
    #   <tt>1 - erf(x)</tt>, accurate for a large +x+.
    # @!method erfinv(x)
    #   The inverse of the error function.
    # @!method tgamma(x)
    #   The gamma function.
    # @!method lgamma(x)
    #   The logarithm of the gamma function's magnitude.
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
