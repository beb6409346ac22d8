# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/goodness_of_fit"

class DistributionsTest < CuriumTest
  include GoodnessOfFit

  def generator = @generator ||= Curium::Random::Generator.new(seed: 42)

  on_cpu "the test of fit notices small faults" do
    refute_fits unevenness(generator.integers(COUNT, high: 256) % 100, 100), "a remainder"
    refute_fits normal_misfit(generator.normal(COUNT, stddev: 1.02), 0, 1), "2% too wide"
    refute_fits normal_misfit(generator.uniform(COUNT, 12).sum(axis: 1) - 6, 0, 1), "a sum of uniform numbers"
    refute_fits poisson_misfit(Int64.cast(generator.normal(COUNT, mean: 900, stddev: 30).round), 900), "no skew"
  end

  on_each_device "uniform numbers are even, alone and in pairs, and stay within their bounds" do
    spread_of(FLOATS).each do |dtype|
      values = generator.uniform(COUNT, dtype:)
      cells = (values.cast_to(DFloat) * 16).floor

      assert_instance_of dtype, values
      assert_fits unevenness((cells[1..] * 16) + cells[0...-1], 256), dtype
      least, greatest = generator.uniform(COUNT, low: -3, high: -2, dtype:).minmax

      assert_operator least, :>=, -3
      assert_operator greatest, :<, -2
    end
  end

  on_each_device "normal and log-normal numbers fit" do
    [SFloat, DFloat].each do |dtype|
      assert_fits normal_misfit(generator.normal(COUNT, mean: 5, stddev: 2, dtype:), 5, 2)
      assert_fits normal_misfit(NMath.log(generator.log_normal(COUNT, mean: -1, stddev: 0.5, dtype:)), -1, 0.5)
    end
    assert_array HFloat, [7] * 3, generator.normal(3, mean: 7, stddev: 0, dtype: HFloat)
  end

  on_each_device "integers are even over narrow and wide ranges" do
    assert_fits unevenness(generator.integers(COUNT, low: -100, high: 101, dtype: Int8).cast_to(Int32) + 100, 201)
    assert_equal [5, 5], generator.integers(9, low: 5, high: 6).minmax
    # A remainder would favour the first third of these, and a short product every third value.
    { UInt32 => 30, UInt64 => 62 }.each do |dtype, shift|
      values = generator.integers(COUNT, high: 3 << shift, dtype:)

      assert_fits unevenness(((values >> shift) * 3) + (values % 3), 9), dtype
    end
  end

  on_each_device "integers fill the whole of a 64-bit type" do
    { UInt64 => 0, Int64 => -2**63 }.each do |dtype, low|
      bits = generator.integers(COUNT, low:, high: low + (2**64), dtype:).cast_to(UInt64)

      assert_fits unevenness(((bits >> 60) * 16) + (bits & 15), 256), dtype
    end
  end

  on_each_device "an integer is the whole part of a long random fraction times the count" do
    { 1_000_000_007 => [3, 32, UInt32], (2**64) - 59 => [2, 64, UInt64] }.each do |count, (words, width, word)|
      source = Curium::Random::Generator.new(seed: 3)
      digits = Array.new(words) { source.integers(500, high: 2**width, dtype: word).to_a }
      fractions = digits.reverse.transpose.map { |list| list.reduce { |high, low| (high << width) | low } }
      expected = fractions.map { (_1 * count) >> (words * width) }

      assert_equal expected, Curium::Random::Generator.new(seed: 3).integers(500, high: count, dtype: UInt64).to_a
    end
  end

  on_each_device "Poisson counts fit for small and large means", signatures: false do
    [0.001, 0.7, 12, 900, (2**20) - 0.5, 2**20, 5e7].each do |mean|
      assert_fits poisson_misfit(generator.poisson(COUNT, mean:), mean), mean
    end
    assert_array UInt8, [0] * 3, generator.poisson(3, mean: 0, dtype: UInt8)
  end

  on_each_device "each Poisson count is the exact quantile of its word" do
    [3.5, (2**20) + 0.25].each do |mean|
      cdf = poisson_cdf(mean, [mean - 9000, 0].max.floor..(mean + 9000)).to_a
      words = Curium::Random::Generator.new(seed: 5).integers(20_000, high: 2**64, dtype: UInt64).to_a
      expected = words.map { |word| cdf.bsearch { |_, sum| sum > word / (2.0**64) }.first }

      assert_equal expected, Curium::Random::Generator.new(seed: 5).poisson(20_000, mean:).to_a
    end
  end

  on_each_device "Poisson counts past a double's integers have their spread and their low bits" do
    counts = generator.poisson(COUNT, mean: 10**18)

    assert_fits normal_misfit(counts - (10**18), 0, 1e9)
    assert_fits unevenness(counts & 255, 256)
  end

  on_each_device "every order of a permutation is as likely", signatures: false do
    orders = Array.new(1200) { generator.permutation(4).to_a }.tally

    assert_equal [0, 1, 2, 3].permutation.to_a, orders.keys.sort
    assert_fits misfit(orders.values, [1 / 24.0] * 24)
  end

  on_each_device "a long permutation has each position once, anywhere" do
    order = generator.permutation(200_000)
    positions = Int32.new(200_000).seq

    assert_equal positions, order.sort
    assert_fits unevenness((order / 20_000 * 10) + (positions / 20_000), 100)
  end
end
