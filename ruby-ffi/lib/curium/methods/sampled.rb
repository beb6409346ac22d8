# frozen_string_literal: true

# Functions that are known at some points.
module Curium
  # The straight lines between the points <tt>(xp, fp)</tt>, at each +x+. It waits, to check that +xp+ never descends.
  # @param left [Numeric, nil] the value before the first point, or else the first of +fp+
  # @param right [Numeric, nil] the value after the last point, or else the last of +fp+
  # @return [NArray, Numeric] in the shape of +x+
  def self.interp(x, xp, fp, left: nil, right: nil)
    ends = { left:, right: }.map { |name, value| value && Arguments.number(:interp, name.name, value) }
    Functions.compute(:interp, *Operation.arrays_from([x, xp, fp]), *ends).extract
  end

  module Methods
    # The slopes of samples, for every type but Bit. Curium.grad differentiates code instead.
    module Slopes
      # By central differences inside, and one-sided ones at the ends.
      # @param spacings [Array<Numeric, NArray, Array>] the distance between neighbours, or their coordinates: one for
      #   every axis, or one for each
      # @param axis [Integer, Array<Integer>, Range, nil] +nil+ is every axis
      # @param edge_order [Integer] 1 or 2
      # @return [NArray, Array<NArray>] one for each axis, if there are several
      def gradient(*spacings, axis: nil, edge_order: 1)
        axes = axis.nil? ? Array(0...ndim) : axis_list(:gradient, [axis])
        order = Arguments.integer(:gradient, "the edge order", edge_order)
        slopes = axes.zip(spacings_for(spacings, axes.size)).map do |along, spacing|
          compute_named(:gradient, spacing, along, order)
        end
        slopes.one? ? slopes.first : slopes
      end

      private

      def spacings_for(spacings, count)
        spacings = spacings.map { _1.is_a?(Numeric) ? _1 : as_any_array(_1) }
        return Array.new(count, spacings.first || 1) if spacings.size <= 1
        return spacings if spacings.size == count

        raise ArgumentError, "gradient: #{spacings.size} spacings do not fit #{count} #{count == 1 ? 'axis' : 'axes'}"
      end
    end

    Numbers.include(Slopes)
  end
end
