# frozen_string_literal: true

module Curium
  module Methods
    # Finding values among integers and floats, as in NumPy. NaN comes after every number.
    module Searching
      # Where each value would go in this array, which has one axis and is sorted.
      # @param values [NArray, Array, Numeric]
      # @param side [:left, :right] before the elements that equal it, or after them
      # @return [Int32, Int64, Integer] an Integer for a number
      # @example
      #   Curium::Int32[1, 3, 3, 7].searchsorted([3, 4], side: :right) # => [3, 3]
      def searchsorted(values, side: :left)
        after_equal = %i[left right].index(side) or
          raise ArgumentError, "searchsorted: side is #{side.inspect}, not :left or :right"
        values = as_operand(values)
        Call.open { |call| call.array(:curium_searchsorted, handle_id, call.values([values]), after_equal) }.extract
      end

      # The distinct elements in ascending order, with at most one NaN. It waits for the device.
      # @param return_index [Boolean] also give where each first occurs, in row-major order
      # @param return_inverse [Boolean] also give each element's place among them, in this array's shape
      # @param return_counts [Boolean] also give how often each occurs
      # @return [NArray, Array<NArray>] the elements; or they and what was asked for, in that order
      # @example
      #   values, counts = Curium::Int32[4, 1, 4].unique(return_counts: true) # => [1, 4] and [1, 2]
      def unique(return_index: false, return_inverse: false, return_counts: false)
        wanted = [true, return_index, return_inverse, return_counts]
        results = Call.open { |call| call.arrays(:curium_unique, handle_id, wanted:) }.compact
        results.one? ? results.first : results
      end
    end

    # Membership, for the integer and float types and Bit.
    module Membership
      # @param candidates [NArray, Enumerable, Numeric] of any shape
      # @return [Bit] whether each element equals one of them, by value. NaN equals none.
      def isin(candidates)
        is_span = (candidates in Range) && (candidates.begin in Integer | nil) && (candidates.end in Numeric | nil)
        return among_integers(candidates) if is_span

        is_listed = candidates.is_a?(Enumerable) && !candidates.is_a?(NArray)
        candidates = possible_among(Arguments.list(:isin, "the candidates", candidates)) if is_listed
        compute_named(:isin, as_operand(candidates))
      end

      private

      # A Range is never listed, since it may be long or endless.
      def among_integers(range)
        last = range.end || Float::INFINITY
        last = range.exclude_end? ? last.ceil - 1 : last.floor if last.finite?
        values = is_a?(Integers) ? view : DFloat.cast(view)
        inside = (values >= (range.begin || -Float::INFINITY)) & (values <= last)
        is_a?(Integers) ? inside : inside & (values % 1).eq(0)
      end

      # Beside a Float, a large Integer would be rounded. An integer can equal only what its own type holds.
      def possible_among(list)
        return list unless is_a?(Integers) && list.all? { _1 in Integer | Float }

        range = self.class::MIN..self.class::MAX
        whole = list.filter_map { _1.to_i if range.cover?(_1) && _1 == _1.to_i }
        Operation.beside([self]) { element_type.array_class.cast(whole) }
      end
    end

    Bits.include(Membership)
    Reals.include(Searching, Membership)
  end
end
