# frozen_string_literal: true

module Curium
  module Methods
    # New arrays in which the elements occur several times.
    module Repeating
      # Repeats the whole array.
      # @param counts [Array<Integer>] how often, along the last axes; more than there are axes adds leading ones
      def tile(*counts) = compute_named(:tile, counts.map { checked_count(:tile, _1) })

      # Repeats each element where it stands. With no axis, the array is flattened.
      # @param counts [Integer, Array<Integer>, NArray] how often, or how often for each position on the axis
      def repeat(counts, axis: nil)
        compute_along(:repeat, counts.is_a?(Numeric) ? checked_count(:repeat, counts) : as_any_array(counts), axis)
      end

      private

      def checked_count(method, count)
        return Values.int64(count) if count.is_a?(Integer)

        raise ArgumentError, "#{method}: the count #{count.inspect} is not a positive Integer"
      end
    end

    NArray.include(Repeating)
  end
end
