# frozen_string_literal: true

module Curium
  # A number on the left of an operator, which the array's type would wrap or round: the 300 of <tt>300 / bytes</tt>.
  class LeftNumber
    OPERATIONS = {
      "+": :add, "-": :subtract, "*": :multiply, "/": :divide, quo: :divide, "%": :modulo, "**": :power,
      "&": :bit_and, "|": :bit_or, "^": :bit_xor, "<": :less, "<=": :less_equal, ">": :greater, ">=": :greater_equal
    }.freeze

    def initialize(number)
      @number = number
    end

    OPERATIONS.each { |method, name| define_method(method) { |array| Operation[name].apply([@number, array]) } }

    def divmod(array)
      remainders = self % array.view
      [self / array, remainders]
    end
  end
  private_constant :LeftNumber
end
