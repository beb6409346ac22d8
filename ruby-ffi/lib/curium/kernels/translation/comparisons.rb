# frozen_string_literal: true

module Curium
  module Kernels
    # Real numbers are compared by value, as in Ruby, whatever their types.
    module Comparisons
      EXACT_FLOATS = 2**53

      private

      def compare(operation, *operands)
        check_margin(*operands)
        type = number_type(*operands)
        plain = @builder.apply(operation, type, *operands)
        if type == :UInt64
          signed = operands.index { may_be_negative?(_1) }
          signed ? beside_unsigned(operation, operands, signed, plain) : plain
        else
          rounds?(type, operands) ? unrounded(operation, operands, plain) : plain
        end
      end

      def may_be_negative?(value) = (value.is_a?(Known) ? value.object : Types::INTEGERS[value.type].begin).negative?

      def beside_unsigned(operation, operands, signed, plain)
        outcome = Known.new([0, 0].tap { _1[signed] = -1 }.reduce(Operators::COMPARISONS.key(operation)))
        @builder.where(@builder.apply(:less, :Int64, operands[signed], Known.new(0)), :Bit, outcome, plain)
      end

      # Whether an Integer may equal a Float only because it is rounded.
      def rounds?(type, operands)
        Types.stored(type) == :DFloat && operands.any? { _1.kind == :integer && (Types.of(_1) in :Int64 | :UInt64) } &&
          operands.none? { _1.is_a?(Known) && _1.object.abs < EXACT_FLOATS }
      end

      def unrounded(operation, operands, plain)
        whole = operands.index { _1.kind == :integer }
        type = Types.of(operands[whole])
        is_past = @builder.apply(:greater_equal, :DFloat, operands[1 - whole], Known.new(Types::INTEGERS[type].end + 1))
        integers = operands.dup.tap { _1[whole] = @builder.where(is_past, type, Known.new(0), _1[whole]) }
        is_close = @builder.apply(:equal, :DFloat, *operands)
        @builder.where(is_close, :Bit, @builder.apply(operation, type, *integers), plain)
      end
    end
  end
end
