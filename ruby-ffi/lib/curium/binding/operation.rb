# frozen_string_literal: true

require_relative "deferring"
require_relative "overriding"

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

    # @return [Array<NArray>] the arguments, of which Ruby Arrays and numbers are cast beside the first array
    def self.arrays_from(arguments)
      arguments.all?(NArray) ? arguments : beside(arguments) { arguments.map { NArray.cast(_1) } }
    end

    # Whether NMath has it.
    def math? = @math

    def comparison? = @name.match?(/\A(not_)?equal|\Aless|\Agreater/)

    # As in Numo, the result goes into the first operand marked +inplace+, if it fits there.
    # @param operands [Array<NArray, Numeric>] at least one is an array
    def apply(operands)
      target = operands.find { _1.is_a?(NArray) && _1.inplace? }
      Call.open do |call|
        next apply_inplace(call, operands, target) || target if target

        call.array(:curium_apply, @number, call.values(operands), operands.size)
      end
    end

    # Applies it with a result of that type, whatever those of the operands are.
    def apply_for(type, arguments)
      deferred = defer(arguments.first, arguments.drop(1)) if needs_no_cast?(type, arguments.first, arguments.drop(1))
      deferred || overridden(arguments) { apply_for(type, _1) } || Call.open do |call|
        operands = operands_beside(arguments)
        call.array(:curium_apply_as, @number, call.values(operands), operands.size, ElementType.of(type).number)
      end
    end

    # Applies it to any mix of arrays, Ruby Arrays and numbers, which are cast as NArray.cast would.
    def apply_to_any(arguments)
      return apply(arguments) if arguments.all?(NArray)

      overridden(arguments) { apply_to_any(_1) } || apply(operands_beside(arguments))
    end

    # Applies it to arguments that are cast to a float or complex type.
    def apply_as(type, arguments)
      first, *others = arguments
      deferred = defer(first, others) if needs_no_cast?(type, first, others)
      deferred || overridden(arguments) { apply_as(type, _1) } ||
        apply(Operation.beside(arguments) { cast_arrays(type, arguments) })
    end

    # @return [Object, nil] the result, if an operand is {Overriding}
    def overridden(operands, &) = Overriding.among(operands)&.__send__(:override_operation, @name, operands, &)

    private

    def defer(first, others)
      id = Handle.id_of(first)
      others.empty? ? Deferring.unary(@number, id) : Deferring.binary(@number, id, others.first)
    end

    # Beside floats, a real number takes their type as it would by a cast.
    def needs_no_cast?(type, first, others)
      first.instance_of?(type) && !first.inplace? && @arity <= 2 && others.size == @arity - 1 &&
        others.all? { _1.instance_of?(type) || ((_1 in Float | Integer) && Handle.of(first).type.inexact?) }
    end

    # @return [NArray, nil] nil if the result went into the target
    def apply_inplace(call, operands, target)
      target.__send__(:check_writable)
      handle = call.handle(:curium_apply_inplace, @number, call.values(operands), operands.size, Handle.id_of(target))
      Scope.adopt(handle, call).to_narray if handle
    end

    def cast_arrays(type, arguments)
      has_array = !arguments.all?(Numeric)
      arguments.map { has_array && _1.is_a?(Numeric) && _1.real? ? _1 : type.cast(_1) }
    end

    def operands_beside(arguments)
      return arguments.map { NArray.cast(_1) } if arguments.all?(Numeric)
      return arguments if arguments.all? { _1 in NArray | Numeric }

      Operation.beside(arguments) { arguments.map { _1.is_a?(Numeric) ? _1 : NArray.cast(_1) } }
    end
  end
  private_constant :Operation
end
