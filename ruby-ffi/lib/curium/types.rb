# frozen_string_literal: true

# The array classes: Bit, Int8 to Int64, UInt8 to UInt64, HFloat, BFloat, SFloat, DFloat, SComplex and DComplex.
module Curium
  # Defines a class for each element type, with the methods that Numo gives it.
  module Types
    NUMBERS = [Methods::Arithmetic, Methods::Accumulations, Methods::Sequences].freeze
    REALS = [*NUMBERS, Methods::RealArithmetic, Methods::Extrema].freeze
    INTEGERS = [*REALS, Methods::Logic, Methods::Shifts].freeze

    METHODS = {
      bit: [Methods::Logic, Methods::Counts],
      signed: INTEGERS,
      unsigned: INTEGERS,
      float: [*REALS, Methods::InexactArithmetic, Methods::FloatArithmetic],
      complex: [*NUMBERS, Methods::InexactArithmetic, Methods::ComplexParts]
    }.freeze

    class << self
      def define_class(type)
        type.array_class = Curium.const_set(type.name, Class.new(NArray))
        type.array_class.instance_variable_set(:@element_type, type)
        type.array_class.include(*METHODS.fetch(type.kind))
        type.array_class.extend(Methods::Extremes) unless type.bit? || type.complex?
      end

      # Numo's UPCAST: the class in which a type is combined with each other class.
      def upcasts(type)
        own = type.array_class
        table = ElementType::ALL.to_h { [_1.array_class, promote(type, _1)] }
        table.merge(Array => own, Integer => own, Float => type.inexact? ? own : DFloat,
                    Complex => table.fetch(type.inexact? ? SComplex : DComplex)).freeze
      end

      private

      def promote(left, right)
        ElementType::ALL[Call.open { |call| call.int32(:curium_promote, left.number, right.number) }].array_class
      end
    end
  end
  private_constant :Types

  ElementType::ALL.each { Types.define_class(_1) }
  ElementType::ALL.each { _1.array_class.const_set(:UPCAST, Types.upcasts(_1)) }
end
