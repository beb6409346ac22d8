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
      def min_index(*axes, **options) = compute_reduction(:min_index, [], axes, **options)

      # The row-major position of the greatest in the whole array, even along an axis.
      def max_index(*axes, **options) = compute_reduction(:max_index, [], axes, **options)
    end

    # Sums of numbers that are held as their logarithms, for the integer and float types.
    module LogarithmicSums
      # The logarithm of the sum of exponentials, none of which overflows. It takes axes and options as +sum+ does.
      # @return [Float, NArray]
      def logsumexp(*axes, **options) = compute_reduction(:logsumexp, [], axes, **options)
    end

    # Sums of products, for every type but Bit.
    module ProductSums
      # Multiplies and sums with no temporary. Unlike +sum+, it keeps an integer type.
      # With <tt>nan: true</tt> it skips each pair that has a NaN.
      # @return [Numeric, NArray]
      def mulsum(other, *axes, nan: false, **options)
        other = without_numo(other)
        raise TypeError, "mulsum: cannot multiply by #{other.class}" unless other in NArray | Array | Numeric

        compute_reduction(:mulsum, [as_operand(other)], axes, nan:, **options)
      end
    end

    Reals.include(Ranges, LogarithmicSums)
    Numbers.include(ProductSums)
  end
end
