# frozen_string_literal: true

module Curium
  module Methods
    # Measures of spread, for every type. They take axes and options as +sum+ does, and give the type of a float's
    # or a complex number's parts, or else DFloat.
    module Spread
      # The sample variance, which divides by n - 1. It takes the mean first, so a large one costs no accuracy.
      def var(*axes, **options) = spread_result(unrounded_variance(axes, **options))

      # The square root of {#var}.
      def stddev(*axes, **options) = spread_result(NMath.sqrt(unrounded_variance(axes, **options)))

      # The root of the mean square.
      def rms(*axes, **options)
        spread_result(NMath.sqrt(reduction_of(squared_magnitudes(widened_self), :mean, axes, **options)))
      end

      private

      def unrounded_variance(axes, axis: nil, keepdims: false, nan: false)
        values = widened_self
        squares = squared_magnitudes(values - reduction_of(values, :mean, axes, axis:, keepdims: true, nan:))
        squares = Curium.where(values.isnan, 0, squares) if nan
        total = reduction_of(squares, :sum, axes, axis:, keepdims:)
        count = nan ? reduction_of(~values.isnan, :sum, axes, axis:, keepdims:) : size / total.size
        total / (nan ? Int64.maximum(count - 1, 0) : count - 1)
      end

      # The elements in a type that holds their squares.
      def widened_self = element_type.inexact? && element_type.byte_size > 2 ? unmarked_self : cast_to(DFloat)

      def squared_magnitudes(values) = values.is_a?(Complexes) ? values.real.square + values.imag.square : values.square

      def spread_result(values) = (is_a?(Floats) ? values.cast_to(self.class) : values).extract

      def reduction_of(array, ...) = array.__send__(:reduce_to_array, ...)
    end

    # What follows from the extremes of the integer and float types. They take axes and options as +max+ does.
    module Ranges
      # @return [Array(Numeric, Numeric), Array(NArray, NArray)]
      def minmax(*axes, **options)
        extremes = %i[min max].map { reduce_to_array(_1, axes, **options) }
        Curium.evaluate(*extremes) if extremes.first.ndim.zero?
        extremes.map(&:extract)
      end

      # The greatest less the least, in this type.
      def ptp(*axes, **options)
        (reduce_to_array(:max, axes, **options) - reduce_to_array(:min, axes, **options)).extract
      end

      # The row-major position of the least in the whole array, even along an axis. +argmin+ counts along the axis.
      def min_index(*axes, **options) = flat_position(:argmin, axes, **options)

      # The row-major position of the greatest in the whole array, even along an axis.
      def max_index(*axes, **options) = flat_position(:argmax, axes, **options)

      private

      def flat_position(name, axes, axis: nil, keepdims: false, nan: false)
        reduced = axis_list(name, [axes, axis || []]).map { axis_number(name, _1) }.uniq.sort
        return reduce_named(name, [], keepdims:, nan:) if reduced.empty?

        every = on_own_device { (size > Int32::MAX ? Int64 : Int32).new(shape).seq }
        found = reduce_to_array(name, reduced, keepdims: true, nan:).cast_to(every.class)
        firsts = every[*Array.new(ndim) { reduced.include?(_1) ? 0..0 : :all }]
        positions = firsts + row_major_distances(found, reduced)
        (keepdims ? positions : positions.squeeze(reduced).copy).extract
      end

      # Turns counts through some of the axes into row-major distances.
      def row_major_distances(counts, axes)
        *outer, axis = axes
        stride = shape.drop(axis + 1).reduce(1, :*)
        return counts * stride if outer.empty?

        row_major_distances(counts / shape[axis], outer) + (counts % shape[axis] * stride)
      end
    end

    # Sums of products, for every type but Bit.
    module ProductSums
      # Multiplies and sums with no temporary. Unlike +sum+, it keeps an integer type.
      # With <tt>nan: true</tt> it skips each pair that has a NaN.
      # @return [Numeric, NArray]
      def mulsum(other, *axes, nan: false, **options)
        type = self.class.upcast(other.class) or raise TypeError, "mulsum: cannot multiply by #{other.class}"
        wide = [HFloat, BFloat].include?(type) ? SFloat : type
        left, right = [self, as_companion(other, type)].map { as_companion(_1, wide) }
        products = left * right
        products = Curium.where(left.isnan | right.isnan, 0, products) if nan && products.is_a?(Inexact)
        reduction_of(products, :sum, axes, **options).cast_to(type).extract
      end
    end

    NArray.include(Spread)
    Reals.include(Ranges)
    Numbers.include(ProductSums)
  end
end
