# frozen_string_literal: true

module Curium
  module Methods
    # Differences between neighbours.
    module Differences
      # The differences between neighbours on an axis, taken +order+ times.
      def diff(order = 1, axis: -1)
        compute_along(:diff, Arguments.integer(:diff, "the order", order), axis || axis_argument(:diff, axis))
      end
    end

    # Numerical derivatives of samples, for every type but Bit. Curium.grad differentiates code instead.
    module FiniteDifferences
      # The numerical derivative along axes, by central differences inside, and one-sided ones at the ends.
      # @param spacings [Array<Numeric, NArray, Array>] the distance between neighbours, or their coordinates: one for
      #   every axis, or one for each
      # @param axis [Integer, Array<Integer>, Range, nil] +nil+ is every axis
      # @param edge_order [Integer] 1 or 2
      # @return [NArray, Array<NArray>] one for each axis, if there are several
      def gradient(*spacings, axis: nil, edge_order: 1)
        axes = axis.nil? ? Array(0...ndim) : axis_list(:gradient, [axis])
        order = Arguments.integer(:gradient, "the edge order", edge_order)
        derivatives = axes.zip(spacings_for(spacings, axes.size)).map do |along, spacing|
          compute_named(:gradient, spacing, along, order)
        end
        derivatives.one? ? derivatives.first : derivatives
      end

      private

      def spacings_for(spacings, count)
        spacings = spacings.map { _1.is_a?(Numeric) ? _1 : as_any_array(_1) }
        return Array.new(count, spacings.first || 1) if spacings.size <= 1
        return spacings if spacings.size == count

        raise ArgumentError, "gradient: #{spacings.size} spacings do not fit #{count} #{count == 1 ? 'axis' : 'axes'}"
      end
    end

    NArray.include(Differences)
    Numbers.include(FiniteDifferences)
  end
end
