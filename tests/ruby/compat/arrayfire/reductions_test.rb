# frozen_string_literal: true

require_relative "../../support/array_fire_test_case"

class ArrayFireReductionsTest < ArrayFireTestCase
  on_each_device "reductions along a dimension, and of everything" do
    a = af([2, 3], [0, 2, 3, 4, 5, 6])
    { sum: [[8, 12], 20], product: [[0, 48], 0], min: [[0, 2], 0], max: [[5, 6], 6], all_true: [[0, 1], 0],
      any_true: [[1, 1], 1], count: [[2, 3], 5] }.each do |name, (rows, whole)|
      assert_af [2], rows, Algorithm.public_send(name, a, 1)
      assert_operator whole.to_f, :eql?, Algorithm.public_send(:"#{name}_all", a)
    end
    assert_af [1, 3], [2, 7, 11], Algorithm.sum(a, 0)
    assert_equal 4, Algorithm.sum_all(a > 2)
  end

  on_each_device "NaN may stand for a number" do
    a = af([2, 2], [1, NAN, 3, 4])

    assert_af [2], [4, 14], Algorithm.sum_nan(a, 1, 10)
    assert_af [2], [3, 40], Algorithm.product_nan(a, 1, 10)
    assert_equal [18, 120], [Algorithm.sum_nan_all(a, 10), Algorithm.product_nan_all(a, 10)]
  end

  on_each_device "statistics along a dimension" do
    a = af([2, 3], [1, 2, 2, 4, 6, 12])
    weights = af([2, 3], [1, 1, 0, 2, 1, 1])

    assert_af [2], [3, 6], Statistics.mean(a, 1)
    assert_af [2], [2, 4], Statistics.median(a, 1)
    assert_af [2], [7, 28], Statistics.var(a, false, 1)
    assert_af [1, 3], [0.25, 1, 9], Statistics.var(a, true, 0)
    assert_af [1, 3], [0.5, 1, 3], Statistics.stdev(a, 0)
    assert_af [2], [3.5, 5.5], Statistics.mean_weighted(a, weights, 1)
    assert_af [2], [6.25, 14.75], Statistics.var_weighted(a, weights, 1)
    assert_af [1, 3], [0.5, 1, 3], Statistics.cov(a, wide, false)
  end

  on_each_device "statistics of everything" do
    weights = af([2, 3], [1, 0, 0, 0, 0, 3])
    { [:mean_all] => 3.5, [:median_all] => 3.5, [:var_all, false] => 3.5, [:var_all, true] => 35.0 / 12,
      [:stdev_all] => (35.0 / 12)**0.5, [:mean_all_weighted, weights] => 4.75, [:var_all_weighted, weights] => 4.6875,
      [:corrcoef, wide * -2] => -1 }.each do |(name, *others), expected|
      assert_in_delta expected, Statistics.public_send(name, wide, *others), 1e-14, name
    end
    assert_error(ArgumentError, /dims \[2, 3\] and \[6\] differ/) { Statistics.corrcoef(wide, Data.flat(wide)) }
  end
end
