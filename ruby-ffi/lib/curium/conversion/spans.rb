# frozen_string_literal: true

module Curium
  # The forms that a range may take as an index or a list of axes, in which a negative bound counts from the end.
  module Spans
    # Nothing but its text says which Range an Enumerator is of.
    OF_RANGE = /\A#<Enumerator: (?<first>\d+)?(?<dots>\.{2,3})(?<last>-\d+)?:(?<order>each|reverse_each)>\z/

    class << self
      # @return [Range, Enumerator::ArithmeticSequence, nil] nil for an Enumerator that just lists its positions
      def of(enumerator)
        return enumerator if enumerator in Range | Enumerator::ArithmeticSequence

        OF_RANGE.match(enumerator.inspect)&.then { written_in(_1) }
      end

      # @return [Integer]
      def step_of(span)
        step = span.is_a?(Range) ? 1 : span.step
        step.is_a?(Integer) ? step : raise(ArgumentError, "the step of #{span.inspect} is not an Integer")
      end

      # Whether it lists other positions than it selects, as <tt>1..-1</tt> does.
      def depends_on_length?(enumerator)
        ends = of(enumerator)&.then { [_1.begin, _1.end] }
        return false unless ends
        return true if ends.include?(nil)

        ends.all?(Integer) && ends.one?(&:negative?) && enumerator.none?
      end

      private

      def written_in(match)
        first = match[:first].to_i
        last = match[:last]&.to_i
        last -= 1 if last && match[:dots] == "..."
        match[:order] == "each" ? first..last : ((last || -1)..first).step(-1)
      end
    end
  end
  private_constant :Spans
end
