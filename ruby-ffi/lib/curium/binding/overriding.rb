# frozen_string_literal: true

module Curium
  # Marks what is no NArray, but may be an operand of an array's operations, and takes those over. It has three private
  # methods. +override_operation(name, operands)+ may yield other operands, to have the operation applied to those.
  # +dot_from(array)+ gives <tt>array.dot(self)</tt>. +map_values+ yields its array of values, and gives a like
  # object with the block's.
  module Overriding
    # @return [Overriding, nil] the first among the operands
    def self.among(operands) = operands.find { !(_1 in NArray | Numeric) && _1.is_a?(Overriding) }
  end
  private_constant :Overriding
end
