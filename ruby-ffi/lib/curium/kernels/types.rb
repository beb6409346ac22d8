# frozen_string_literal: true

module Curium
  module Kernels
    # The types of variables: the element types in which kernels compute, and +:Float+, a double that stems from no
    # array and so takes the type of the other operand.
    module Types
      INTEGERS = [8, 16, 32, 64].each_with_object({}) do |bits, ranges|
        ranges[:"Int#{bits}"] = -(2**(bits - 1))..((2**(bits - 1)) - 1)
        ranges[:"UInt#{bits}"] = 0..((2**bits) - 1)
      end.freeze
      FLOATS = %i[Float SFloat DFloat].freeze
      PARTS = { SComplex: :SFloat, DComplex: :DFloat }.freeze
      WIDENED = { Bit: :Int64, HFloat: :SFloat, BFloat: :SFloat }.freeze
      SINGLE_SIZES = (2.0**-149)...(2.0**128)
      NUMBERS = %i[integer float].freeze

      class << self
        def kind_of(type)
          return :boolean if type == :Bit

          INTEGERS.key?(type) ? :integer : :float
        end

        # @return [Symbol, nil] nil for an Integer of more than 64 bits
        def of(value)
          return value.type if value.is_a?(Variable)

          case value.object
          when Float then :Float
          when Integer then %i[Int64 UInt64].find { INTEGERS[_1].cover?(value.object) }
          else :Bit
          end
        end

        # @return [Symbol, nil] the type in which two numbers, or two truth values, are combined
        def common(first, second)
          types = [of(first), of(second)]
          return :DFloat if types.include?(:SFloat) && [first, second].any? { outside_single?(_1) }
          return FLOATS.reverse_each.find { types.include?(_1) } if types.intersect?(FLOATS)
          return types[1] if adapts?(first, second)
          return types[0] if adapts?(second, first) || types[0] == types[1]

          holding(*types) if types.all?
        end

        # @return [Symbol] the element type of a register
        def stored(type) = type == :Float ? :DFloat : type

        # @return the object as a register of that type holds it
        def constant(object, type)
          return object ? 1 : 0 if object in true | false
          return (type == :SFloat ? [object].pack("f").unpack1("f") : object.to_f) unless (range = INTEGERS[type])

          ((object - range.begin) % range.size) + range.begin
        end

        private

        def outside_single?(value)
          (value in Known[Float => number, _]) && number.finite? && number != 0 && !SINGLE_SIZES.cover?(number.abs)
        end

        def adapts?(literal, other)
          literal.is_a?(Known) && !literal.firm && other.is_a?(Variable) && INTEGERS[other.type]&.cover?(literal.object)
        end

        # No type holds both UInt64 and negative numbers.
        def holding(*types)
          INTEGERS.each_key.find { |wide| types.all? { INTEGERS[wide].cover?(INTEGERS[_1]) } } || :UInt64
        end
      end
    end
  end
end
