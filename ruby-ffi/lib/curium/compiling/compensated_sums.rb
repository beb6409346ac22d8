# frozen_string_literal: true

module Curium
  module Compiling
    # What Array#sum and Enumerable#sum do for Floats, but would not for traced ones: Kahan-Babuska summation.
    class CompensatedSums
      PASSED = /(\A|#)(\+|each\w*|times|upto|step)\z/

      def initialize(trace)
        @trace = trace
        @states = {}.compare_by_identity # for each sum so far, its plain total and what that has lost
      end

      # Whether one of those methods, which have their caller's line, is adding the two as Floats.
      def under_way?(left, right)
        return false if (left.integer? && right.integer?) || !(left.real? && right.real?)

        frames = caller_locations(1, 24).drop_while { _1.path.start_with?(Profiling::Origins::OWN_PATHS.first) }
        own, outer = frames.drop_while { PASSED.match?(_1.label) }
        !outer.nil? && own.label.match?(/(\A|#)sum\z/) && [own.path, own.lineno] == [outer.path, outer.lineno]
      end

      # @return [TracedNumber]
      def add(left, right)
        if (left in Float) && left != 0 # Ruby has dropped what they lost
          Compiling.refuse("a `sum` of plain Floats and then traced ones", "put a traced one first")
        end
        like = [left, right].grep(TracedNumber).first.__send__(:array).cast_to(DFloat)
        total, error = @states.delete(left) || [like.new_zeros.store(left), like.new_zeros]
        state = step(total, error, like.new_zeros.store(right))
        @trace.number_in(state.reduce(:+)).tap { @states[_1] = state }
      end

      private

      def step(total, error, term)
        sum = total + term
        lost = Curium.where(total.abs >= term.abs, (total - sum) + term, (term - sum) + total)
        [sum, Curium.where(total.isfinite & term.isfinite, error + lost, error)]
      end
    end
  end
end
