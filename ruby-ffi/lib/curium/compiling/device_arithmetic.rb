# frozen_string_literal: true

module Curium
  module Compiling
    # The arithmetic of Ruby's Integer and Float, on 64-bit arrays of no axes. An operand may be a plain number.
    class DeviceArithmetic
      # A double this near to 2^63 may stand for an integer past it.
      LIMIT = (2.0**63) * (1 - (2.0**-40))
      OPERATIONS = { "+": :add, "-": :subtract, "*": :multiply, "/": :divide, "%": :modulo }.freeze
      ROUNDINGS = { floor: :floor, ceil: :ceil, round: :round, truncate: :trunc }.freeze

      def initialize(trace)
        @trace = trace
      end

      # @return [NArray, nil] nil if the device cannot give Ruby's bits
      def binary(name, left, right)
        is_signed = name == :** || [left, right].all? { _1 in Methods::Integers | Integer }
        left, right = [left, right].map { signed(_1) } if is_signed
        return power(left, right) if name == :**
        return quotient(left, right) if name == :fdiv

        [left, right].all? { _1 in Int64 | Integer } ? on_integers(name, left, right) : on_floats(name, left, right)
      end

      # @return [NArray]
      def unary(name, number)
        case [name, number = signed(number)]
        in [:-@ | :abs, Int64] then (name == :abs ? number.abs : -number).tap { check_size(floats(number)) }
        in [:-@ | :abs, _] then number.public_send(name)
        in [_, Int64] then number
        else number.public_send(ROUNDINGS.fetch(name)).tap { check_size(_1) }.cast_to(Int64)
        end
      end

      private

      def apply(name, left, right) = Operation[OPERATIONS.fetch(name)].apply([left, right])

      def signed(number) = number.is_a?(UInt64) ? number.tap { check_size(floats(_1)) }.cast_to(Int64) : number

      def floats(number) = number.is_a?(NArray) ? number.cast_to(DFloat) : number.to_f

      def check_size(estimate)
        @trace.check(~(estimate.abs < LIMIT), RangeError, "a traced Integer does not fit in 64 bits")
      end

      # The library's division truncates, and Ruby's floors.
      def on_integers(name, left, right)
        [left, right].grep(Integer).each { Values.int64(_1) }
        result = apply(name, left, right)
        check_size(apply(name, floats(left), floats(right))) unless name == :%
        return result unless name in :/ | :%

        remainder = name == :% ? result : apply(:%, left, right)
        is_short = remainder.ne(0) & ((remainder ^ right) < 0)
        Curium.where(is_short, name == :% ? result + right : result - 1, result)
      end

      def on_floats(name, left, right)
        divisor = floats(right)
        result = apply(name, floats(left), divisor)
        return result unless name == :%

        @trace.check(DFloat.cast(divisor).eq(0), ZeroDivisionError, "divided by 0") if refuses_zero?(left, right)
        Curium.where(result * divisor < 0, result + divisor, result)
      end

      # Whether a remainder by zero raises depends on the classes, and on the version of Ruby.
      def refuses_zero?(*operands)
        left, right = operands.map { (_1 in Methods::Integers | Integer) ? 0 : 0.0 }
        !(left % right).nan?
      rescue ZeroDivisionError
        true
      end

      # Ruby first takes out the common factors of Integers that a double would round.
      def quotient(left, right)
        if [left, right].all? { _1 in Int64 | Integer }
          [left, right].grep(NArray) do |number|
            @trace.check(floats(number).ne(number), RangeError, "fdiv: a traced Integer has more than 53 bits")
          end
          return if [left, right].grep(Integer).any? { _1.bit_length > 53 }
        end
        on_floats(:/, left, right)
      end

      # Ruby multiplies for these. For the rest it has the C library's pow, which rounds otherwise than a GPU's.
      def power(base, exponent)
        return unless exponent.is_a?(Integer) && exponent.between?(1, base.is_a?(Int64) ? 62 : 2)

        Array.new(exponent, base).reduce { |product, factor| binary(:*, product, factor) }
      end
    end
  end
end
