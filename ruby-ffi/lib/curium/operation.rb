# frozen_string_literal: true

require_relative "deferring"

module Curium
  # One row of the library's table of element-wise operations.
  class Operation
    attr_reader :number, :name, :arity

    def initialize(number, name, arity, math)
      @number = number
      @name = name
      @arity = arity
      @math = math
    end

    # @return [Hash{Symbol => Operation}] every operation that the library has, by name
    def self.load_all
      name, arity, math = %i[pointer int32 int32].map { FFI::MemoryPointer.new(_1) }
      (0..).lazy
           .take_while { ABI::Quick.curium_op_describe(_1, name, arity, math, nil).zero? }
           .map { new(_1, name.read_pointer.read_string.to_sym, arity.read_int32, math.read_int32 == 1) }
           .to_h { [_1.name, _1] }
    end

    ALL = load_all.freeze

    def self.[](name) = ALL.fetch(name)

    # Runs the block on the device of the first array among the arguments, if there is one.
    def self.beside(arguments, &)
      Curium.with_device(arguments.find { _1.is_a?(NArray) }&.device || Curium.device, &)
    end

    # Whether NMath has it.
    def math? = @math

    # As in Numo, the result goes into the first operand marked +inplace+, if it fits there.
    # @param operands [Array<NArray, Numeric>] at least one is an array
    def apply(operands)
      target = operands.find { _1.is_a?(NArray) && _1.inplace? }
      result = Call.open do |call|
        next apply_inplace(call, operands, target) if target

        call.array(:curium_apply, @number, call.values(operands), operands.size)
      end
      return target unless result

      # In Numo, every axis of an empty result has length 0.
      Handle.of(result).flag?(ABI::ARRAY_EMPTY) ? result.reshape([0] * result.ndim) : result
    end

    # Applies it to any mix of arrays, Ruby Arrays and numbers, which are cast as NArray.cast would.
    def apply_to_any(arguments)
      apply(arguments.all?(NArray) ? arguments : Operation.beside(arguments) { operands_from(arguments) })
    end

    # Applies it to arguments that are all cast to one type.
    def apply_as(type, arguments)
      first, *others = arguments
      deferred = defer(first, others) if needs_no_cast?(type, first, others)
      deferred || apply(Operation.beside(arguments) { arguments.map { type.cast(_1) } })
    end

    private

    def defer(first, others)
      id = Handle.id_of(first)
      others.empty? ? Deferring.unary(@number, id) : Deferring.binary(@number, id, others.first)
    end

    # Beside floats, a real number takes their type as it would by a cast.
    def needs_no_cast?(type, first, others)
      first.instance_of?(type) && !first.inplace? && others.size == @arity - 1 &&
        others.all? { _1.instance_of?(type) || ((_1 in Float | Integer) && Handle.of(first).type.inexact?) }
    end

    # @return [NArray, nil] nil if the result went into the target
    def apply_inplace(call, operands, target)
      target.__send__(:check_writable)
      handle = call.handle(:curium_apply_inplace, @number, call.values(operands), operands.size, Handle.id_of(target))
      Scope.adopt(handle, call).to_narray if handle
    end

    def operands_from(arguments)
      return arguments.map { NArray.cast(_1) } if arguments.all?(Numeric)

      arguments.map { _1.is_a?(Numeric) ? _1 : NArray.cast(_1) }
    end
  end
  private_constant :Operation
end
