# frozen_string_literal: true

module Curium
  module Kernels
    # Emits code for the size that an inexact Float's error is relative to. It is the Float's own at first, but after
    # <tt>Math.log(x) - 3</tt> it may be far larger. The error is followed to first order.
    class ErrorScale
      MAX_DEPTH = 64
      # A value whose history is not followed, as in a local Array, is taken to have lost so much.
      FORGOTTEN = 1024.0

      # @param merge [Merge, nil] for what is assigned to that one's variables. A loop that corrects its errors, as
      #   Newton's method does, would seem to multiply them, so those variables count as new, but for a floor.
      def initialize(builder, merge = nil)
        @builder = builder
        @merge = merge
        @scales = {}
        @floors = []
      end

      # @return [Variable, Known]
      def of(value)
        scale = follow(value, 0)
        @floors.reduce(scale) { |greatest, floor| apply(:maximum, greatest, floor) }
      end

      # @return [Variable] whether the value has lost more than {FORGOTTEN}
      def beyond_forgotten(value) = apply(:greater, of(value), forgotten(value))

      private

      def follow(value, depth)
        return Known.new(0.0) unless value.inexact

        @scales[value.number] ||= merged(value) || derived(value, depth)
      end

      def merged(value)
        return unless (register = @builder.error_scales[value.number])

        @merge&.owns?(value.number) ? size(value).tap { @floors << register } : size(register)
      end

      def derived(value, depth)
        origin = @builder.origin_of(value) if depth < MAX_DEPTH
        return forgotten(value) unless origin

        operation, operands = origin
        return size(value) unless operands

        apply(:add, size(value), inherited_by(operation, value, operands, operands.map { follow(_1, depth + 1) }))
      end

      def forgotten(value) = apply(:multiply, size(value), Known.new(FORGOTTEN))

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
        else steep_slope_of(operation, operands)
        end
      end

      def steep_slope_of(operation, operands)
        one = Known.new(1.0)
        point = operands.first
        run = case operation
              when :asin, :acos, :acosh then apply(:sqrt, size(apply(:subtract, one, apply(:multiply, point, point))))
              when :atanh then apply(:subtract, one, apply(:multiply, point, point))
              when :log1p then apply(:add, one, point)
              when :atan2 then apply(:add, size(point), size(operands.last))
              end
        run && apply(:divide, one, run)
      end

      def size(value) = apply(:abs, value)

      def apply(operation, *operands) = @builder.apply(operation, :DFloat, *operands)
    end
  end
end
