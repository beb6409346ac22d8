# frozen_string_literal: true

module Curium
  module Methods
    # Counting integers and floats in bins.
    module Histograms
      # Counts the elements in each bin, as in NumPy: a bin has its lower edge, and the last its upper one too.
      # NaN is in none. It waits for the device.
      # @param bins [Integer, NArray, Array] how many bins of one width, or their edges in ascending order
      # @param range [Range, Array(Numeric, Numeric), nil] what a number of bins spans; by default, the elements
      # @param weights [NArray, Array, nil] in this array's shape, to be summed instead of counted
      # @return [Array(NArray, NArray)] the counts as Int64, or the sums; and the edges
      # @example
      #   counts, edges = samples.histogram(bins: 20, range: -1..1)
      def histogram(bins: 10, range: nil, weights: nil)
        Curium.with_device(device) do
          edges = bins.is_a?(Integer) ? even_edges(bins, range) : NArray.cast(bins)
          weights = as_weights(weights)
          from_numbers = bins.is_a?(Integer) ? range : !bins.is_a?(NArray)
          limits = from_numbers && is_a?(Floats) && edges.is_a?(DFloat) ? rounded_edges(edges) : edges
          ids = [handle_id, Handle.id_of(limits), weights_id(weights)]
          [Call.open { |call| call.array(:curium_histogram, *ids) }, edges]
        end
      end

      private

      def even_edges(bins, range)
        raise ArgumentError, "histogram: there must be at least one bin, not #{bins}" unless bins.positive?

        DFloat.linspace(*histogram_span(range), bins + 1)
      end

      def rounded_edges(edges) = Functions.compute(:edges_as_compared, edges, element_type.number)

      def histogram_span(range)
        range = [range.begin, range.end] if range.is_a?(Range)
        range ||= empty? ? [0, 1] : [min, max]
        unless (range in [Numeric => low, Numeric => high]) && low <= high && (high - low).finite?
          raise ArgumentError, "histogram: #{range.inspect} is no finite, ascending range; give one as range:"
        end

        low == high ? floats_around(low.to_r - 0.5r, high.to_r + 0.5r) : floats_around(low, high)
      end

      # An Integer may lie outside the Float nearest to it.
      def floats_around(low, high)
        below = low.to_f
        above = high.to_f
        [below.to_r > low.to_r ? below.prev_float : below, above.to_r < high.to_r ? above.next_float : above]
      end

      def as_weights(weights)
        (weights in NArray | nil) ? weights : Curium.with_device(device) { DFloat.cast(weights) }
      end

      def weights_id(weights) = weights ? Handle.id_of(weights) : 0
    end

    # Counting integers.
    module BinCounts
      # How often each of 0, 1, 2, ... occurs along the last axis. It waits for the device.
      # @param weights [NArray, Array, nil] one for each position of that axis, to be summed instead of counted
      # @param minlength [Integer] the fewest bins
      # @return [UInt32, UInt64, SFloat, DFloat] with weights, SFloat if they are, else DFloat
      def bincount(weights = nil, minlength: 0)
        weights = as_weights(weights)
        Call.open { |call| call.array(:curium_bincount, handle_id, weights_id(weights), minlength) }
      end
    end

    Reals.include(Histograms)
    Integers.include(BinCounts)
  end
end
