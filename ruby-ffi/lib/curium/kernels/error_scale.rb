# frozen_string_literal: true

module Curium
  module Kernels
    # Emits code for the size that an inexact Float's error is relative to. It is the Float's own at first, but after
    # <tt>Math.log(x) - 3</tt> it may be far larger. The error is followed to first order.
    class ErrorScale
      MAX_DEPTH = 24

      # @param least [Float] for a value whose history is not known, such as a loop's sum
      def initialize(builder, least)
        @builder = builder
        @least = Known.new(least)
        @scales = {}
      end

      # @return [Variable, Known]
      def of(value, depth = 0)
        return Known.new(0.0) unless value.inexact

        @scales[value.number] ||= begin
          operation, operands = origin = (@builder.origin_of(value) if depth < MAX_DEPTH)
          scales = operands&.map { of(_1, depth + 1) }
          inherited = operands && inherited_by(operation, value, operands, scales)
          apply(:add, size(value), inherited || (origin ? Known.new(0.0) : @least))
        end
      end

      private

      def inherited_by(operation, result, operands, scales)
        return @builder.where(operands.first, :DFloat, *scales.drop(1)) if operation == :where

        terms = operands.each_index.select { operands[_1].inexact }.map do |place|
          slope = slope_of(operation, result, operands, place)
          slope ? apply(:multiply, scales[place], size(slope)) : scales[place]
        end
        terms.reduce { |total, term| apply(:add, total, term) }
      end

      # @return [Variable, nil] about the derivative by the operand at that place; nil where that is about 1 at most
      def slope_of(operation, result, operands, place)
        case [operation, place]
        in [:multiply, _] then operands[1 - place]
        in [:divide, 0] | [:log | :log2 | :log10, _] then apply(:divide, Known.new(1.0), operands.last)
        in [:divide | :sqrt | :cbrt | :ldexp | :mantissa, _] then apply(:divide, result, operands[place])
        in [:power, 0] then apply(:multiply, operands.last, apply(:divide, result, operands.first))
        in [:exp | :expm1 | :sinh | :cosh | :tgamma | :power, _] then result
        in [:tan, _] then apply(:add, Known.new(1.0), apply(:multiply, result, result))
        else nil
        end
      end

      def size(value) = apply(:abs, value)

      def apply(operation, *operands) = @builder.apply(operation, :DFloat, *operands)
    end
  end
end
