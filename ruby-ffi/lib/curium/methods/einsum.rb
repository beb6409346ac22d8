# frozen_string_literal: true

require_relative "dot"

# Sums of products over any axes of several arrays.
module Curium
  class << self
    # Sums products as NumPy's subscripts say. It contracts the operands in pairs, in an order that it chooses.
    # @param subscripts [String] a letter for each axis of each operand, and after <tt>-></tt>, for those of the result
    # @param operands [Array<NArray, Array, Numeric>]
    # @return [NArray, Numeric] a number if no axis is left
    # @example
    #   Curium.einsum("bhqd,bhkd->bhqk", queries, keys)
    def einsum(subscripts, *operands)
      raise TypeError, "einsum: the subscripts must be a String, not #{Shown[subscripts]}" unless subscripts in String
      unless subscripts.ascii_only? && !subscripts.include?("\0")
        raise ArgumentError, "einsum: the subscripts #{subscripts.inspect} must be ASCII letters"
      end

      arrays = Operation.arrays_from(operands)
      Call.open { _1.extracted(:curium_einsum, subscripts, *Arguments.handles(arrays), Methods::Dot.precision) }
    end

    # Sums the products over pairs of axes. The other axes of +a+ remain, and then those of +b+.
    # @param axes [Integer, Array] how many of the last of +a+ meet the first of +b+; or those of +a+ and those of +b+
    # @return [NArray, Numeric] a number if no axis is left
    def tensordot(a, b, paired = 2, axes: paired)
      lists = case axes
              in Integer if axes.between?(0, ABI::MAX_RANK) then [Array(-axes...0), Array(0...axes)]
              in [Integer | Array, Integer | Array] then axes.map { Values.integers([*_1]) }
              else raise ArgumentError, "tensordot: axes is a count, or a list for each array, not #{Shown[axes]}"
              end
      Functions.compute(:tensordot, *Operation.arrays_from([a, b]), *lists, Methods::Dot.precision).extract
    end
  end
end
