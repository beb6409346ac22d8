# frozen_string_literal: true

module ArrayFire
  # Statistics along a dimension, as an Af_Array, or in the +_all+ forms of every element, as a Float.
  # A biased variance divides by the count, and an unbiased one by one less.
  module Statistics
    class << self
      def mean(array, dim) = Grid.wrap(Grid.inexact(array).mean(**Grid.along(dim)))
      def median(array, dim) = Grid.wrap(Grid.inexact(array).median(**Grid.along(dim)))
      def mean_weighted(array, weights, dim) = Grid.wrap(weighted_mean(Grid.inexact(array), weights, dim))

      def var(array, is_biased, dim) = Grid.wrap(average(deviations(array, dim).abs**2, is_biased, dim))

      def var_weighted(array, weights, dim)
        grid = Grid.inexact(array)
        Grid.wrap(weighted_mean((grid - weighted_mean(grid, weights, dim)).abs**2, weights, dim))
      end

      # @return [Af_Array] the root of the biased variance
      def stdev(array, dim) = var(array, true, dim).sqrt

      # @return [Af_Array] the covariance of each column of one with the same column of the other
      def cov(first, second, is_biased)
        check_same_dims(:cov, first, second)
        Grid.wrap(average(deviations(first, 0) * deviations(second, 0), is_biased, 0))
      end

      def mean_all(array) = only(mean(Data.flat(array), 0))
      def median_all(array) = only(median(Data.flat(array), 0))
      def stdev_all(array) = only(stdev(Data.flat(array), 0))
      def var_all(array, is_biased) = only(var(Data.flat(array), is_biased, 0))
      def mean_all_weighted(array, weights) = only(mean_weighted(Data.flat(array), Data.flat(weights), 0))
      def var_all_weighted(array, weights) = only(var_weighted(Data.flat(array), Data.flat(weights), 0))

      # @return [Float] Pearson's coefficient, over every element
      def corrcoef(first, second)
        check_same_dims(:corrcoef, first, second)
        only(cov(Data.flat(first), Data.flat(second), true)) / (stdev_all(first) * stdev_all(second))
      end

      private

      def only(array) = array.elements.first

      def deviations(array, dim) = Grid.inexact(array) - Grid.of(mean(array, dim))
      def average(grid, is_biased, dim) = grid.sum(**Grid.along(dim)) / (grid.shape[dim] - (is_biased ? 0 : 1))

      def weighted_mean(grid, weights, dim)
        shares = Grid.inexact(weights).broadcast_to(*grid.shape)
        (grid * shares).sum(**Grid.along(dim)) / shares.sum(**Grid.along(dim))
      end

      def check_same_dims(name, first, second)
        return if Grid.of(first).shape == Grid.of(second).shape

        raise ArgumentError, "#{name}: the dims #{first.dims} and #{second.dims} differ"
      end
    end
  end
end
