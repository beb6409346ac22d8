# frozen_string_literal: true

# Putting elements in order.
module Curium
  # The positions along an axis that sort by the last key, its ties by the key before, and so on, as in NumPy.
  # @param keys [Array<NArray, Array>, NArray] of one shape; or an array whose rows they are
  # @return [Int32, Int64]
  # @example
  #   Curium.lexsort([minutes, hours])
  def self.lexsort(keys, axis: -1)
    keys = Array.new(keys.shape.first) { keys[_1, false] } if keys.is_a?(NArray) && keys.ndim > 1
    arrays = Operation.arrays_from(Arguments.list(:lexsort, "the keys", keys))
    Functions.compute(:lexsort, arrays, Arguments.integer(:lexsort, "the axis", axis))
  end

  module Methods
    # Putting integers and floats in order. NaN comes after every number.
    module Sorting
      # rubocop:disable Lint/UnusedMethodArgument -- Numo takes +keepdims+ and +nan+ here too

      # Sorts along axes. Without axes it sorts all the elements, and keeps the shape.
      # @param descending [Boolean] from the greatest on, with NaN still last
      # @return [NArray] a new array, or the receiver if that is marked +inplace+
      def sort(*axes, axis: nil, descending: false, keepdims: false, nan: false)
        axes = chosen_axes(:sort, axes, axis)
        return replacing_if_inplace { compute_named(:sort_descending, Values.integers(axes)) } if descending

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
      def argsort(along = -1, axis: along, descending: false)
        return flatten.argsort(descending:) if axis.nil?

        axes = chosen_axes(:argsort, [], axis)
        descending ? compute_named(:argsort_descending, Values.integers(axes)) : sorting_order(axes)
      end

      # A copy in which the element at each rank is the one that a sort puts there, with none greater before it and none
      # less after it. It costs a sort; {#topk} is quicker for a few of the least or the greatest.
      # @param ranks [Integer, Array<Integer>]
      # @param axis [Integer, nil] +nil+ flattens the array
      # @return [NArray]
      def partition(ranks, axis: -1) = partition_named(:partition, ranks, axis)

      # @return [Int32, Int64] the positions along the axis that give a {#partition}
      def argpartition(ranks, axis: -1) = partition_named(:argpartition, ranks, axis)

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
      # @param percent [Numeric, Array<Numeric>, NArray] several share one sort, and give a new first axis
      # @return [Numeric, NArray] floats, but as in Numo, the 100th percentile of integers has their type
      def percentile(percent, **options)
        if percent.is_a?(Array) || (percent.is_a?(NArray) && percent.ndim > 0)
          percents = percent.to_a.map { Arguments.number(:percentile, "a percent", _1) }
          return compute_reduction(:percentiles, [percents], [], **options)
        end

        percent == 100 ? max(**options) : quantile_named(:percentile, [Float(percent)], [], **options)
      end

      private

      def quantile_named(name, arguments, axes, axis: nil, keepdims: false, nan: false)
        axes = chosen_axes(name, axes, axis)
        arguments += [Values.pack(axes), axes.size, reduce_flags(keepdims, nan)]
        Call.open { |call| call.array(:"curium_#{name}", handle_id, *arguments) }.extract
      end

      def partition_named(name, ranks, axis)
        ranks = [*ranks].map { Arguments.integer(name, "a rank", _1) }
        Functions.compute(name, axis ? self : flat_view, ranks, Arguments.integer(name, "the axis", axis || 0))
      end

      def sorting_order(axes)
        Call.open { |call| call.array(:curium_argsort, handle_id, Values.pack(axes), axes.size) }
      end
    end

    Reals.include(Sorting)
  end
end
