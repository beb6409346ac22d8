# frozen_string_literal: true

module Curium
  module Kernels
    # The operators on real numbers and truth values that are one operation of the device. The library has the rest.
    module Operators
      ARITHMETIC = { "+": :add, "-": :subtract, "*": :multiply }.freeze
      LOGIC = { "&": :bit_and, "|": :bit_or, "^": :bit_xor }.freeze
      COMPARISONS = {
        "==": :equal, "!=": :not_equal, "<": :less, "<=": :less_equal, ">": :greater, ">=": :greater_equal
      }.freeze
      NAMES = { **ARITHMETIC, **LOGIC, **COMPARISONS }.freeze
      # Floats estimate an Integer's size to far better than this margin below 2**63.
      NEARLY_TOO_LARGE = 9.2e18

      private

      # @return [nil] if it is no such operator
      def operate(left, name, *others)
        return unless others.size == 1
        return each_case(others.first) { operate(left, name, _1) } if others.first.is_a?(Union) && NAMES.key?(name)

        right = others.first
        return dispatch(complex(left, Known.new(0)), name, right) if coerces?(left, name, right)
        return unless NAMES.key?(name)

        left.kind == :boolean ? logic(left, name, right) : numeric(left, name, right)
      end

      def coerces?(left, name, right)
        (right in Composite[:complex, *]) && real?(left) && (name in :+ | :- | :* | :/ | :** | :== | :!=)
      end

      def real?(value) = (value in Known | Variable) && Types::NUMBERS.include?(value.kind)

      def logic(left, name, right)
        is_equality = (name in :== | :!=)
        return Known.new(name == :!=) if is_equality && right.kind != :boolean

        combine_truths(name, [left, truth(right)]) if is_equality || LOGIC.key?(name)
      end

      def combine_truths(name, operands)
        return Known.new(operands.map(&:object).reduce(name)) if operands.all?(Known)

        known, other = operands.partition { _1.is_a?(Known) }.map(&:first)
        return @builder.apply(NAMES[name], :Bit, *operands) unless known && (name in :& | :|)

        known.object == (name == :&) ? other : known
      end

      def numeric(left, name, right)
        unless real?(right)
          return Known.new(name == :!=) if name in :== | :!=

          mismatch(TypeError, "`#{name}` needs a number on its right, not #{description_of(right)}")
        end
        return compare(COMPARISONS[name], left, right) if COMPARISONS.key?(name)

        type = number_type(left, right)
        mismatch(TypeError, "`#{name}` is not defined for a Float") if LOGIC.key?(name) && Types.kind_of(type) == :float
        check_overflow(name, left, right) if exact? && ARITHMETIC.key?(name) && type == :Int64
        @builder.apply(NAMES[name], type, left, right)
      end

      def number_type(left, right)
        @flow.common_type(left, right).tap { refuse("an Integer of 2**63 or more") if exact? && _1 == :UInt64 }
      end

      def check_overflow(name, left, right)
        size = @builder.apply(:abs, :Float, @builder.apply(ARITHMETIC[name], :Float, left, right))
        @flow.fail_if(compare(:greater, size, Known.new(NEARLY_TOO_LARGE)), RangeError, "an Integer overflows")
      end

      # @return [Known, Variable] whether Ruby takes the value to be true
      def truth(value)
        return value if value.is_a?(Variable) && value.type == :Bit
        return @flow.split(value) { truth(_1) } if value.is_a?(Union)

        Known.new(!(sort_of(value) && (value in Known[nil | false, _])))
      end

      # @return the value, given its truth
      def narrowed(value, truth)
        return (value.kind == :boolean ? Known.new(truth) : value) unless value.is_a?(Union)

        cases = value.cases.map { narrowed(_1, truth) if _1 && may_be?(_1, truth) }
        cases.compact.size > 1 ? Union.new(value.tag, cases) : cases.compact.first || value
      end

      def may_be?(value, truth) = (value in Variable[_, :Bit, _]) || (value in Known[nil | false, _]) != truth

      def complex(real, imaginary) = Composite.new(:complex, [real, imaginary])

      def range(ends, excludes_end)
        Composite.new(:range, ends, excludes_end).tap do |range|
          call_library(range, :check_ends) if ends.all? { real?(_1) } && ends.any? { _1.kind == :float }
        end
      end

      # An Integer in a variable has 64 bits, so that <tt>sum = 0</tt> does not wrap as the elements' type would.
      def firm(value) = (value in Known[Integer, _]) ? Known.new(value.object, true) : value
    end
  end
end
