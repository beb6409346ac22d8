# frozen_string_literal: true

module Curium
  module Kernels
    # Collects the registers, memories and basic blocks of scalar code, as curium/scalar_kernels.h describes that.
    class Builder
      # +subject+ is an operation's name, a Memory or a Block. +detail+ is an axis, a list of Failures or a Block.
      Instruction = Struct.new(:kind, :target, :subject, :detail, :operands)
      Block = Struct.new(:number, :instructions) { prepend Unique }
      # +source+ says which array a call gives for it, and is nil for a local one.
      Memory = Struct.new(:type, :rank, :local_length, :source) { prepend Unique }
      Failure = Struct.new(:error, :text, :after_offender)
      # An input that is not +required+ is left out if nothing reads it.
      Input = Struct.new(:source, :required)

      RESULT_TYPES = {
        **%i[equal not_equal less less_equal greater greater_equal is_nan is_inf is_finite].to_h { [_1, :Bit] },
        exponent: :Int32
      }.freeze

      attr_reader :types, :constants, :inputs, :blocks, :size

      # @return [Hash{Integer => Variable}] for an inexact variable of a meeting point, the one with its {ErrorScale}
      attr_reader :error_scales

      # The block to which instructions go.
      attr_accessor :block

      def initialize
        @types = []
        @constants = {}
        @numbers = {}
        @inputs = {}
        @definitions = {}
        @inexact_operands = {}
        @error_scales = {}
        @blocks = []
        @size = 0
        start_block
      end

      # @return [Variable] a new register
      def variable(type, inexact = nil) = Variable.new((@types << Types.stored(type)).size - 1, type, inexact)

      def input(type, source, required: false) = variable(type).tap { @inputs[_1.number] = Input.new(source, required) }

      def start_block = @block = (@blocks << Block.new(@blocks.size, [])).last

      # Forgets the blocks from that number on.
      def roll_back(mark) = @size -= @blocks.slice!(mark..).sum { _1.instructions.size }

      def live?(block) = @blocks[block.number].equal?(block)

      # @param operands [Array<Variable>]
      # @return [Variable, nil] the target
      def emit(kind, target, operands, subject = nil, detail = nil)
        @block.instructions << Instruction.new(kind, target&.number, subject, detail, operands.map(&:number))
        @size += 1
        target
      end

      def jump(target) = emit(:jump, nil, [], target)

      # @return [Variable] the value in that type
      def convert(value, type)
        return from_known(value, type) if value.is_a?(Known)
        return Variable.new(value.number, type, value.inexact) if Types.stored(value.type) == Types.stored(type)

        define(:convert, type, [value])
      end

      def move(target, value) = emit(:convert, target, [value.is_a?(Known) ? convert(value, target.type) : value])

      # @param type [Symbol] in which the operation is done
      def apply(operation, type, *operands, result: RESULT_TYPES.fetch(operation, type))
        define(:apply, result, operands.map { convert(_1, type) }, operation)
      end

      def where(condition, type, *values) = define(:apply, type, [condition, *values.map { convert(_1, type) }], :where)

      # @return [Array<Variable>] the inputs, loads and meeting points from which arithmetic has made the value
      def roots_of(value)
        return [] unless value.is_a?(Variable)

        left = [value.number]
        seen = {}
        while (number = left.pop)
          left.concat(@definitions[number]&.operands || []) unless seen[number]
          seen[number] = true
        end
        seen.keys.reject { @definitions.key?(_1) || @constants.key?(_1) }
      end

      # @return [Array(Symbol, Array<Variable>), nil] the operation that has made an inexact value, and its operands
      #   if any of them is inexact; nil for a load or a meeting point
      def origin_of(value) = @definitions[value.number]&.then { [_1.subject, @inexact_operands[value.number]] }

      # Whether the register has a Float that is neither below 0 nor -0.0, such as a sum of squares.
      def unsigned_float?(number, depth = 8)
        return false unless Types::FLOATS.include?(@types[number]) && depth.positive?
        return @constants[number].positive? if @constants.key?(number)

        case @definitions[number]
        in { subject: :abs | :exp | :sqrt } then true
        in { subject: :add | :multiply => operation, operands: }
          (operation == :multiply && operands.uniq.one?) || operands.all? { unsigned_float?(_1, depth - 1) }
        else false
        end
      end

      private

      def define(kind, type, operands, subject = nil)
        target = variable(type, (true if Types.kind_of(type) == :float && operands.any?(&:inexact)))
        @inexact_operands[target.number] = operands if target.inexact
        emit(kind, target, operands, subject).tap { @definitions[_1.number] = @block.instructions.last }
      end

      def from_known(value, type)
        own = Types.of(value)
        # The device rounds a Float to an integer or to 16 bits.
        return convert(from_known(value, own), type) if own == :Float && !Types::FLOATS.include?(type)

        constant = Types.constant(value.object, type)
        key = [Types.stored(type), constant.is_a?(Float) ? [constant].pack("G") : constant]
        Variable.new(@numbers[key] ||= variable(type).number.tap { @constants[_1] = constant }, type)
      end
    end
  end
end
