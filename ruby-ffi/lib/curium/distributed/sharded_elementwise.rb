# frozen_string_literal: true

module Curium
  module Distributed
    # A number on the left of an operator.
    class LeftOperand
      def initialize(number)
        @number = number
      end

      LeftNumber::OPERATIONS.each_key do |name|
        define_method(name) do |sharded|
          sharded.__send__(:override_operation, name, [@number, sharded]) do |number, rows|
            number.public_send(name, rows)
          end
        end
      end
    end

    # An array's element-wise methods, each of which runs on this rank's rows and on the parts of its operands that
    # meet those.
    module ShardedElementwise
      MODULES = %i[Arithmetic RealArithmetic Logic Shifts InexactArithmetic FloatArithmetic ComplexParts Rounding
                   FlooredDivision].freeze
      OTHERS = %i[eq ne isclose clip cast_to deg2rad rad2deg dup copy].freeze
      private_constant :MODULES, :OTHERS

      # As {NArray}'s method of this name. The result is sharded in the same way.
      (MODULES.flat_map { Methods.const_get(_1).public_instance_methods } | OTHERS).each do |name|
        define_method(name) do |*arguments, **options|
          override_operation(name, [self, *arguments]) { |rows, *others| rows.public_send(name, *others, **options) }
        end
      end

      # Lets a number stand on the left of an operator.
      def coerce(number) = [LeftOperand.new(number), self]

      private

      def override_operation(name, operands) = beside(yield(operands.map { aligned(name, _1) }))

      def aligned(name, operand)
        case operand
        when ShardedArray then part_of(operand)
        when NArray then operand.inplace? ? refuse("#{name} in place") : part_of(operand)
        when TracedNumber then part_of(operand.__send__(:array)).extract
        when Array then NArray.array_shape(operand).size < ndim ? operand : part_of(as_array(operand))
        else operand
        end
      end

      def part_of(operand) = Call.open { |call| call.array(:curium_sharded_align, *ids_of(self), *ids_of(operand)) }
    end
  end
end
