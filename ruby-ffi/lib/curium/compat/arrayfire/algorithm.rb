# frozen_string_literal: true

module ArrayFire
  # Reductions. Each has a form that takes a dimension and gives an Af_Array, and an +_all+ form that gives a Float.
  module Algorithm
    # Each takes a grid of numbers, and the keywords of a reduction.
    REDUCTIONS = {
      sum: ->(grid, **how) { grid.sum(**how) },
      product: ->(grid, **how) { grid.prod(**how) },
      min: ->(grid, **how) { grid.min(**how) },
      max: ->(grid, **how) { grid.max(**how) },
      all_true: ->(grid, **how) { grid.ne(0).all?(**how) },
      any_true: ->(grid, **how) { grid.ne(0).any?(**how) },
      count: ->(grid, **how) { grid.ne(0).count_true(**how) }
    }.freeze
    private_constant :REDUCTIONS

    class << self
      REDUCTIONS.each do |name, reduction|
        define_method(name) { |array, dim| Grid.wrap(reduction.call(Grid.numbers(array), **Grid.along(dim))) }
        define_method(:"#{name}_all") { |array| Grid.float(reduction.call(Grid.numbers(array), keepdims: true)[0]) }
      end

      # These take each NaN as +value+.
      def sum_nan(array, dim, value) = sum(without_nan(array, value), dim)
      def product_nan(array, dim, value) = product(without_nan(array, value), dim)
      def sum_nan_all(array, value) = sum_all(without_nan(array, value))
      def product_nan_all(array, value) = product_all(without_nan(array, value))

      private

      def without_nan(array, value) = Grid.inexact(array).then { Grid.wrap(Curium.where(_1.isnan, value, _1)) }
    end
  end
end
