# frozen_string_literal: true

module Curium
  module Methods
    # Lets a module give the library's operations their names in Numo.
    module OperationMethods
      private

      # @param names [Hash{Symbol => Symbol, Array<Symbol>}] the methods for each operation
      def operations(**names)
        names.each do |name, methods|
          operation = Operation[name]
          Array(methods).each { operation.arity == 1 ? unary(_1, operation) : binary(_1, operation) }
        end
      end

      # These write source, since a method made from a block is slower to call.
      def unary(method, operation)
        module_eval <<~RUBY, __FILE__, __LINE__ + 1
          def #{method}                                                                 # def -@
            deferred = Deferring.unary(#{operation.number}, @handle_id) unless @inplace #   ...
            deferred || Operation[:#{operation.name}].apply([self])                     #   ... Operation[:negate]
          end
        RUBY
      end

      def binary(method, operation)
        module_eval <<~RUBY, __FILE__, __LINE__ + 1
          def #{method}(other)                                                                  # def +(other)
            deferred = Deferring.binary(#{operation.number}, @handle_id, other) unless @inplace #   ...
            deferred || apply_binary(Operation[:#{operation.name}], other)                      #   ... Operation[:add]
          end
        RUBY
      end
    end

    # The element-wise operations of every type. An operand is an array, a nested Array or a number,
    # and operands are broadcast together.
    module Elementwise
      extend OperationMethods
      # Whether each pair of elements is equal.
      operations equal: :eq
      # Whether each pair of elements differs.
      operations not_equal: :ne

      # Whether the shapes and all the elements are equal. +eq+ compares element by element.
      def ==(other)
        return false unless other.is_a?(Numeric) ? ndim.zero? : (other in NArray | Array)
        return false unless shape == NArray.array_shape(other)

        empty? || view.eq(other.is_a?(NArray) ? other.view : other).all?
      end

      private

      def apply_binary(operation, other)
        if !(other in NArray | Numeric) && other.is_a?(Overriding)
          return operation.overridden([self, other]) { operation.apply(_1) }
        end

        operand = as_operand(other)
        result = operation.apply([self, operand])
        return result unless operand.is_a?(Values::List)

        operation.comparison? ? with_listed_integers(result, operation, other) : deliver_widened(result)
      end

      # Among Floats, a list's Integers have become doubles. They are compared again, as they are.
      def with_listed_integers(result, operation, list)
        leaves = Nested.leaves_of(list)
        return result unless leaves.any?(Float) && leaves.any?(Integer) && leaves.all?(Numeric)

        rows = Ragged.pad(Ragged.expand(list), lengths = Nested.shape_of(list))
        is_integer, integers = rows.map { _1.is_a?(Integer) ? [1, _1] : [0, 0] }.transpose
                                   .map { as_companion(_1, NArray).reshape(lengths) }
        Curium.where(is_integer, operation.apply([view, integers]), result)
      end
    end

    # The element-wise operations of every type but Bit.
    module Arithmetic
      extend OperationMethods
      # The element-wise sum.
      operations add: :+
      # The element-wise difference.
      operations subtract: :-
      # The element-wise product.
      operations multiply: :*
      # The element-wise quotient. Integers truncate, as in C, and +floor_div+ rounds down.
      # @raise [ZeroDivisionError] for an integer divisor of 0
      operations divide: :/
      # Each element to a power.
      operations power: %i[** pow]
      # Each element negated.
      operations negate: :-@
      # The absolute values, which are real for a complex array.
      operations abs: :abs
      # Each element times itself.
      operations square: :square
      # 1 divided by each element. Integers truncate.
      operations reciprocal: :reciprocal
      # -1, 0 or 1, by the sign of each element or of each part of a complex one. NaN stays NaN.
      operations sign: :sign
      # The complex conjugates.
      operations conj: %i[conj conjugate]
      # Rounds down.
      operations floor: :floor
      # Rounds up.
      operations ceil: :ceil
      # Rounds towards zero.
      operations trunc: :trunc
      # Rounds to the nearest integer, and a half to the even one.
      operations rint: :rint
      # Whether each pair differs by no more than rounding. {#isclose} takes a tolerance.
      operations nearly_equal: %i[nearly_eq close_to]
    end

    # The element-wise operations of the integer and float types.
    module RealArithmetic
      extend OperationMethods
      # The element-wise remainder, with the sign of the receiver, as in C. +floor_mod+ follows Ruby.
      operations modulo: :%
      # Whether each element is less than the other's.
      operations less: %i[< lt]
      # Whether each element is at most the other's.
      operations less_equal: %i[<= le]
      # Whether each element is greater than the other's.
      operations greater: %i[> gt]
      # Whether each element is at least the other's.
      operations greater_equal: %i[>= ge]
    end

    # The element-wise operations of Bit and the integer types.
    module Logic
      extend OperationMethods
      # Bitwise and; of masks, logical and.
      operations bit_and: :&
      # Bitwise or; of masks, logical or.
      operations bit_or: :|
      # Bitwise exclusive or.
      operations bit_xor: :^
      # Bitwise not; of a mask, logical not.
      operations bit_not: :~
    end

    # The logic of Bit, which as in Numo casts an array of any other type to its own.
    module BitLogic
      %i[& | ^].each do |name|
        define_method(name) { |other| super((other in NArray | Array) ? on_own_device { Bit.cast(other) } : other) }
      end
    end

    # The arithmetic of Bit, whose elements count as 0 and 1. Beside another mask or an Integer, that is as Int32.
    module MaskArithmetic
      extend OperationMethods

      operations add: :+, subtract: :-, multiply: :*, divide: :/, modulo: :%, power: :**, negate: :-@
    end

    # The element-wise operations of the integer types.
    module Shifts
      extend OperationMethods
      # Shifts each element's bits to the left.
      operations shift_left: :<<
      # Shifts each element's bits to the right, and keeps its sign.
      operations shift_right: :>>
    end

    # The element-wise operations of the float and complex types.
    module InexactArithmetic
      extend OperationMethods
      # Each element's magnitude, with the other's sign.
      operations copysign: :copysign
      # Whether each element is NaN.
      operations is_nan: :isnan
      # Whether each element is infinite.
      operations is_inf: :isinf
      # Whether each element is positive infinity.
      operations is_pos_inf: :isposinf
      # Whether each element is negative infinity.
      operations is_neg_inf: :isneginf
      # Whether each element is neither infinite nor NaN.
      operations is_finite: :isfinite
    end

    # The element-wise operations of the float types.
    module FloatArithmetic
      extend OperationMethods
      # Whether each element's sign bit is set, as it is in -0.0.
      operations sign_bit: :signbit
    end

    # The element-wise operations of the complex types.
    module ComplexParts
      extend OperationMethods
      # The real parts.
      operations real: :real
      # The imaginary parts.
      operations imag: :imag
      # The angles, in radians from -pi to pi.
      operations arg: %i[arg angle]
    end

    # The class methods of the integer and float types. They pick by value, and pass over NaN unless +nan+ is set.
    # As in Numo, they write into no operand that is marked +inplace+.
    module Extremes
      # @return [NArray] the lesser of each pair of elements
      def minimum(left, right, nan: false) = Operation[nan ? :minimum_or_nan : :minimum].apply_for(self, [left, right])

      # @return [NArray] the greater of each pair of elements
      def maximum(left, right, nan: false) = Operation[nan ? :maximum_or_nan : :maximum].apply_for(self, [left, right])
    end

    NArray.include(Elementwise)
    Numbers.include(Arithmetic)
    Reals.include(RealArithmetic)
    Logical.include(Logic)
    Bits.include(BitLogic, MaskArithmetic)
    Integers.include(Shifts)
    Inexact.include(InexactArithmetic)
    Floats.include(FloatArithmetic)
    Complexes.include(ComplexParts)
    classes_of(Reals).each { _1.extend(Extremes) }
  end
end
