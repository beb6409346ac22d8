# frozen_string_literal: true

# Element-wise functions.
module Curium
  # The maths functions, such as +NMath.exp(x)+ and +NMath.atan2(y, x)+: one for each that the library
  # has. They take arrays, nested Arrays and numbers, and compute integers as DFloat.
  module NMath
    Operation::ALL.each_value.select(&:math?).each do |operation|
      define_singleton_method(operation.name) { |*arguments| operation.apply_to_any(arguments) }
    end

    # @return [Array(NArray, Int32)] fractions from 0.5 up to 1, and the powers of two that they go with
    def self.frexp(values)
      values = NArray.cast(values)
      floats = Handle.of(values).type.inexact? ? values.view : values.cast_to(DFloat)
      [Operation[:mantissa].apply([floats]), Operation[:exponent].apply([floats])]
    end
  end

  # Takes each element from one of two arrays or numbers. All three are broadcast together.
  # @param mask [NArray, Array] where it is not zero, +if_true+ is taken
  # @return [NArray]
  def self.where(mask, if_true, if_false) = Operation[:where].apply_to_any([mask, if_true, if_false])
end
