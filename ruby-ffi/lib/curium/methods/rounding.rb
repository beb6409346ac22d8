# frozen_string_literal: true

require_relative "elementwise"

module Curium
  module Methods
    # Rounding to decimal places, for every type but Bit.
    module Rounding
      extend OperationMethods

      operations round: :round_to_whole
      private :round_to_whole

      # Rounds to a number of decimal places.
      # @param digits [Integer] places after the point; or if negative, before it
      # @param half [:up, :even] where a half goes: away from zero as in Ruby, or to an even digit as in NumPy
      # @return [NArray] of the same type
      def round(digits = 0, half: :up)
        return round_to_whole if digits.equal?(0) && half == :up

        to_even = %w[up even].index(half.to_s) or
          raise ArgumentError, "round: half is #{half.inspect}, not :up or :even"
        deliver_result(compute_named(:round_digits, Arguments.integer(:round, "the number of digits", digits), to_even))
      end
    end

    # Division that rounds down, as Ruby's Integers and NumPy do. The operators <tt>/</tt> and <tt>%</tt> truncate.
    module FlooredDivision
      # @return [NArray] the quotient, rounded down, in the type that <tt>/</tt> gives
      def floor_div(other) = deliver_result(compute_named(:floor_div, as_operand(other)))

      # @return [NArray] the remainder, with the divisor's sign
      # @raise [RangeError] if a remainder does not fit the type, as that of <tt>Int8[-5]</tt> by 200
      def floor_mod(other) = deliver_result(compute_named(:floor_mod, as_operand(other)))
    end

    Numbers.include(Rounding)
    Reals.include(FlooredDivision)
  end
end
