# frozen_string_literal: true

require_relative "along_axes"

module Curium
  module Methods
    # Putting integers and floats in order. NaN comes after every number.
    module Sorting
      include AlongAxes

      # rubocop:disable Lint/UnusedMethodArgument -- Numo takes +keepdims+ and +nan+ here too

      # Without axes it sorts all the elements, and keeps the shape.
      # @return [NArray] a new array, or the receiver if that is marked +inplace+
      def sort(*axes, axis: nil, keepdims: false, nan: false)
        axes = chosen_axes(:sort, axes, axis)
        replacing_if_inplace { |call| call.array(:curium_sort, handle_id, Values.pack(axes), axes.size) }
      end

      # As {#argsort}, but the positions count through the whole array, so that <tt>a[a.sort_index(0)]</tt>
      # is <tt>a.sort(0)</tt>. Without axes it sorts all the elements.
      # @return [Int32, Int64, Integer]
      def sort_index(*axes, axis: nil, keepdims: false, nan: false)
        compute_named(:sort_index, Values.integers(chosen_axes(:sort_index, axes, axis))).extract
      end

      # rubocop:enable Lint/UnusedMethodArgument

      # The positions along an axis that would sort it. Equal elements keep their order.
      # @param axis [Integer, nil] +nil+ sorts the flattened array
      # @return [Int32, Int64]
      def argsort(along = -1, axis: along)
        axis.nil? ? flatten.argsort : sorting_order(chosen_axes(:argsort, [], axis))
      end

      # The +count+ greatest elements along an axis, from the greatest on. Equal ones keep their order.
      # @param largest [Boolean] false gives the least instead, from the least on
      # @return [Array(NArray, NArray)] the elements, and their positions along the axis
      # @example
      #   values, positions = Curium::Int32[4, 9, 1, 7].topk(2) # => [9, 7] and [1, 3]
      def topk(count, axis: -1, largest: true)
        arguments = [Arguments.integer(:topk, "the count", count), Arguments.integer(:topk, "the axis", axis)]
        Call.open { _1.arrays(:curium_topk, handle_id, *arguments, largest ? 1 : 0, wanted: [true, true]) }
      end

      # The middle element, or the mean of the middle two, which for integers is truncated.
      # It skips NaN, unless +nan+ is set.
      # @return [Numeric, NArray] a number if no axis is left
      def median(*axes, **options) = quantile_named(:median, [], axes, **options)

      # The value +percent+ of the way through the sorted elements, interpolated linearly.
      # It skips NaN, unless +nan+ is set.
      # @return [Numeric, NArray] floats, but as in Numo, the 100th percentile of integers has their type
      def percentile(percent, **options)
        percent == 100 ? max(**options) : quantile_named(:percentile, [Float(percent)], [], **options)
      end

      private

      def quantile_named(name, arguments, axes, axis: nil, keepdims: false, nan: false)
        axes = chosen_axes(name, axes, axis)
        arguments += [Values.pack(axes), axes.size, reduce_flags(keepdims, nan)]
        Call.open { |call| call.array(:"curium_#{name}", handle_id, *arguments) }.extract
      end

      def sorting_order(axes)
        Call.open { |call| call.array(:curium_argsort, handle_id, Values.pack(axes), axes.size) }
      end
    end

    Reals.include(Sorting)
  end
end
