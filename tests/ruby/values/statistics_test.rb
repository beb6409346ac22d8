# frozen_string_literal: true

require_relative "../test_helper"

class StatisticsRangeTest < CuriumTest
  on_each_device "a spread neither overflows nor underflows" do
    { SFloat => [1e20, 1e-25, 6e37], DFloat => [1e200, 1e-200, 3e307, 1e-320], BFloat => [2.0**100],
      DComplex => [1e200i],
      SComplex => [1e20i] }.each do |type, scales|
      scales.each do |scale|
        values = type[scale, 3 * scale, 5 * scale]

        assert_close [2 * scale.abs, Math.sqrt(35 / 3.0) * scale.abs], [values.stddev, values.rms], 1e-3
        assert_close [2 * scale.abs], type[[scale, NAN, 3 * scale, 5 * scale]].stddev(axis: 1, nan: true).to_a, 1e-3
      end
    end
    assert_in_epsilon 6e37, SFloat[3e38, *[-3e38] * 99].stddev, 1e-6
  end

  on_each_device "a variance does not cancel" do
    assert_equal [0.5, 2, 0.5, 0.5],
                 [SFloat[1e7, 1e7 + 1], DFloat[1e16, 1e16 + 2], Int64[2**60, (2**60) + 1],
                  UInt64[UInt64::MAX, UInt64::MAX - 1]].map(&:var)
    assert_equal [0] * 3,
                 [DFloat[0.1, 0.1, 0.1], SFloat.new(100_001).fill(0.1),
                  DComplex.new(999).fill(0.1 + 0.7i)].map(&:stddev)
    assert_equal [0.5, 0.5], SFloat[[1e7, 1], [1e7 + 1, 2]].var(axis: 0).to_a
  end

  on_each_device "a variance takes one pass over floats, wherever their outliers lie", signatures: false do
    [1000, 2**20, (2**21) + 1].product([[], [0], [0, -1]]) do |size, places|
      values = ((SFloat.new(size).seq % 7) + 1e6).evaluate
      places.each { values[_1] = -3e9 }

      assert_in_epsilon DFloat.cast(values).var, values.var, 2**-23
    end
    rows = SFloat.new(64, 100).rand.evaluate

    assert_operator growth { rows.var(axis: 0).evaluate }[:launches], :<=, 2
  end

  on_each_device "a mean neither overflows nor cancels" do
    assert_equal [1e308] * 3,
                 [DFloat[1e308, 1e308].mean, DFloat[1e308, NAN, 1e308].mean(nan: true), DComplex[1e308, 1e308].mean]
    assert_equal [0.5, -0.5, 2.0**64],
                 [Int64[(2**60) + 1, -(2**60)].mean, Int64[-1, 0].mean, UInt64[UInt64::MAX, UInt64::MAX].mean]
    assert_equal [5e-324, INFINITY], [DFloat[5e-324, 5e-324].mean, DFloat[INFINITY, 1].mean]
  end

  on_each_device "a range does not wrap where it is a number" do
    assert_equal [200, (2**64) - 1], [Int8[-100, 100].ptp, Int64[Int64::MIN, Int64::MAX].ptp]
  end

  on_each_device "a covariance neither overflows nor cancels" do
    assert_equal [0.5, 0.5, 0], [SFloat[1e7, 1e7 + 1].cov, Int64[2**60, (2**60) + 1].cov, DFloat[0.1, 0.1, 0.1].cov]
    assert_close [1e38 * 100 / 99], [SFloat[*[1e19, -1e19] * 50].cov], 1e-5
    assert_close [2, 2e-300, 2e300].values_at(2, 0, 0, 1), DFloat[[1e150, 3e150], [1e-150, 3e-150]].cov.to_a.flatten,
                 1e-14
  end

  on_each_device "scattered sums are as accurate as sum" do
    assert_equal [1_000_000], SFloat.zeros(1).scatter_add(Int32.zeros(10**7), 0.1).to_a
    assert_equal [1000], BFloat.zeros(1).scatter_add(Int32.zeros(1000), BFloat.ones(1000)).to_a
    assert_equal [100], HFloat.zeros(1).scatter_add(Int32.zeros(1000), 0.1).to_a
    assert_close [1e5, 1e5],
                 [DFloat.zeros(1).scatter_add(Int32.zeros(10**6), 0.1)[0],
                  Int32.zeros(10**6).bincount(DFloat.new(10**6).fill(0.1))[0]], 1e-15
    assert_equal [Complex(1e4, 1e4)], SComplex.zeros(1).scatter_add(Int32.zeros(10**5), 0.1 + 0.1i).to_a
    assert_equal 1000, BFloat.zeros(100_000).scatter_add(Int32.zeros(1000), 1)[0]
    assert_equal "[-0.0, Infinity]", DFloat[-0.0, 1].scatter_add([1, 1], [INFINITY, 1]).to_a.inspect
  end

  on_each_device "the ends and the whole numbers of linspace are exact" do
    [DFloat, Int32, SFloat, DComplex].each { assert_equal [0, 1], _1.linspace(0, 1, 50)[[0, -1]].to_a }
    assert_equal [1, 1], [Int32, DFloat].map { _1.linspace(0.0, 2.0, 99)[49] }
    assert_equal [Array((2**60)..((2**60) + 4)), [2, 1, 0, 0, 0, -1, -2]],
                 [Int64.linspace(2**60, (2**60) + 4, 5).to_a, Int8.linspace(2, -2, 7).to_a]
    assert_equal [-1e308, 0, 1e308], DFloat.linspace(-1e308, 1e308, 3).to_a
    assert_equal [1, 10], DFloat.logspace(0, 1, 50)[[0, -1]].to_a
  end

  on_each_device "a percentile at a whole position is that element" do
    assert_equal 1, DFloat[*[1] * 8, *[INFINITY] * 93].percentile(7)
    assert_equal 1, DFloat[*[1] * 12, *[INFINITY] * 989].percentile(1.1)
  end
end
