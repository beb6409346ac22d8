# frozen_string_literal: true

module Curium
  module Methods
    # What follows from the extremes of the integer and float types. They take axes and options as +max+ does.
    module Ranges
      # @return [Array(Numeric, Numeric), Array(NArray, NArray)]
      def minmax(*axes, **options)
        extremes = %i[min max].map { reduce_to_array(_1, axes, **options) }
        Curium.evaluate(*extremes) if extremes.first.ndim.zero?
        extremes.map(&:extract)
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
        raise TypeError, "mulsum: cannot multiply by #{other.class}" unless other in NArray | Array | Numeric

        other, type = as_factor(other)
        wide = type <= Inexact ? type.upcast(SFloat).upcast(other.class) : type
        left, right = [self, other].map { as_companion(_1, wide) }
        products = left * right
        products = Curium.where(left.isnan | right.isnan, 0, products) if nan && products.is_a?(Inexact)
        narrowed_result(products.__send__(:reduce_to_array, :sum, axes, **options), type)
      end
    end

    Reals.include(Ranges)
    Numbers.include(ProductSums)
  end
end
