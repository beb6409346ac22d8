# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/goodness_of_fit"

# The distributions that take rejection or weights, and parameters that are arrays.
class RandomParametersTest < CuriumTest
  include GoodnessOfFit

  SIZE = 40_000

  def random = (@generators ||= {})[Curium.device.index] ||= Curium::Random::Generator.new(seed: 7)

  on_each_device "exponential numbers fit" do
    [DFloat, SFloat].each do |dtype|
      values = random.exponential(SIZE, scale: 3, dtype:)
      assert_fits misfit_between(Array(1..20), values) { 1 - Math.exp(-_1 / 3.0) }
      refute_fits misfit_between(Array(1..20), values) { 1 - Math.exp(-_1 / 3.2) }
    end
  end

  on_each_device "gamma numbers fit, for a shape that is a number or differs along a row", signatures: false do
    shapes = [0.05, 0.7, 1, 2.5, 40]
    together = random.gamma(SIZE, shapes.size, shape: shapes, scale: 2) / 2
    shapes.each_with_index do |shape, column|
      [random.gamma(SIZE, shape:), together[true, column]].each { assert_fits gamma_misfit(_1, shape), shape }
      refute_fits gamma_misfit(together[true, column], shape * 1.1), shape
    end
    assert_fits normal_misfit(random.gamma(SIZE, shape: 1e18), 1e18, 1e9)
    assert_array SFloat, [0, 0], random.gamma(2, shape: 0, dtype: SFloat)
  end

  on_each_device "draws of a few, which take one round, fit too", signatures: false do
    assert_fits gamma_misfit(NArray.concatenate(Array.new(30) { random.gamma(1000, shape: 1) }), 1)
    assert_fits binomial_misfit(NArray.concatenate(Array.new(20) { random.binomial(1000, n: 20, p: 0.5) }), 20, 0.5)
  end

  on_each_device "beta numbers fit" do
    edges = (1..19).map { _1 / 20.0 }
    assert_fits misfit_between(edges, random.beta(SIZE, a: 0.5, b: 0.5)) { 2 / Math::PI * Math.asin(Math.sqrt(_1)) }
    assert_fits misfit_between(edges, random.beta(SIZE, a: [3], b: 2)) { (4 * (_1**3)) - (3 * (_1**4)) }
    assert_in_delta 0.25, random.beta(SIZE, a: 1e-9, b: 3e-9, dtype: SFloat).mean, 0.01
  end

  on_each_device "binomial counts fit, on both sides of the mean at which the method changes", signatures: false do
    cases = [[1, 0.3], [19, 0.5], [20, 0.5], [1000, 0.0099], [1000, 0.9], [100_000, 0.3]]
    together = random.binomial(SIZE, cases.size, n: cases.map(&:first), p: cases.map(&:last), dtype: Int32)
    cases.each_with_index do |(n, p), column|
      [random.binomial(SIZE, n:, p:), together[true, column]].each do |counts|
        assert_fits binomial_misfit(counts, n, p), [n, p].inspect
      end
      refute_fits binomial_misfit(together[true, column], n, p * 0.95)
    end
    assert_fits normal_misfit(random.binomial(SIZE, n: 2**52, p: 0.5), 2.0**51, 2.0**25)
    assert_array UInt8, [[0, 0], [0, 255]], random.binomial(n: [[0], [255]], p: [0, 1], dtype: UInt8)
  end

  on_each_device "Poisson counts fit, for means that differ", signatures: false do
    means = [0.2, 9.99, 10, 77.7, 20_000]
    counts = random.poisson(SIZE, 7, mean: [*means, 0, 1e15])
    means.each_with_index { |mean, column| assert_fits poisson_misfit(counts[true, column], mean), mean }
    assert_equal 0, counts[true, 5].max
    assert_fits normal_misfit(counts[true, 6], 1e15, Math.sqrt(1e15))
  end

  on_each_device "an array of one value gives what that number does" do
    { uniform: { low: -2, high: 3 }, normal: { mean: 5, stddev: 0.5 }, log_normal: { mean: 1, stddev: 2 },
      exponential: { scale: 4 }, integers: { low: -9, high: 10**12 } }.each do |name, parameters|
      assert_equal random.dup.public_send(name, 2, 3, **parameters),
                   random.public_send(name, **parameters.transform_values { NArray.cast(_1).broadcast_to(2, 3) }), name
    end
  end

  on_each_device "bounds broadcast, and hold for each element" do
    integers = random.integers(SIZE, 3, low: Int8[-100, 0, 7], high: [128, 1, 10], dtype: Int8)
    assert_equal [[-100, 0, 7], [127, 0, 9]], integers.minmax(axis: 0).map(&:to_a)
    assert_fits unevenness(integers[true, 2] - 7, 3)
    assert_equal [[1024, 5], [1025, 5]],
                 random.uniform(999, 2, low: [1024, 5], high: [1026, 5], dtype: HFloat).minmax(axis: 0).map(&:to_a)
    assert_equal [[2, 3], [0, 2]],
                 [random.normal(mean: [[0], [1]], stddev: [1, 2, 3]), random.gamma(0, 2, shape: [1, 2])].map(&:shape)
  end

  on_each_device "choice goes by the weights, which need not add up to 1" do
    [[0, 1, 3, 0, 4, 0], [0, 4e307, 1.2e308, 0, 1.6e308, 0]].each do |p|
      counts = random.choice(6, SIZE, p:).bincount(minlength: 6)
      assert_equal [0, 0, 0], counts[[0, 3, 5]].to_a
      assert_fits misfit(counts[[1, 2, 4]].to_a, [0.125, 0.375, 0.5])
    end
    assert_fits unevenness(random.choice(7, SIZE), 7)
    assert_array SFloat, [[[3, 4]] * 2], random.choice(SFloat[[1, 2], [3, 4]], 1, 2, p: Bit[0, 1])
    assert_equal [9, [0]], [random.choice([9]), random.choice(0, 0).shape]
  end

  on_each_device "choice without replacement takes each item in proportion to what is left", signatures: false do
    pairs = Array.new(1500) { random.choice(4, 2, p: [1, 0, 2, 5], replace: false).to_a }.tally
    chances = { 0 => 1 / 8.0, 2 => 2 / 8.0, 3 => 5 / 8.0 }
    expected = chances.keys.permutation(2).to_h { |a, b| [[a, b], chances[a] * chances[b] / (1 - chances[a])] }
    assert_equal expected.keys.sort, pairs.keys.sort
    assert_fits misfit(pairs.values_at(*expected.keys), expected.values)
  end

  on_each_device "choice without weights or replacement gives distinct items in no order, of any count" do
    [1000, 3000, 4200, 2**50].each do |count|
      items = random.choice(count, 20, 50, replace: false)
      assert_equal [[20, 50], 1000], [items.shape, items.unique.size]
      assert_fits unevenness(items[0...5, true] / (count / 4), 4), count
    end
  end

  on_each_device "bad parameters are named, and nothing is drawn", signatures: false do
    [[ArgumentError, /gamma: the shape must be finite and 0 or more, not -1/, -> { random.gamma(2, shape: -1) }],
     [ArgumentError, /beta: b must be finite and above 0, but an element/, -> { random.beta(a: 1, b: [1, 0]) }],
     [ArgumentError, /normal: the mean must be finite/, -> { random.normal(mean: [NAN]) }],
     [ArgumentError, /uniform: high less low/, -> { random.uniform(low: [0, 2]) }],
     [ArgumentError, /the probability must be from 0 to 1, not 1.5/, -> { random.binomial(n: 2, p: 1.5) }],
     [ArgumentError, /trials must be from 0 to 127 for Int8/, -> { random.binomial(n: [128], p: 0.5, dtype: Int8) }],
     [ArgumentError, /the mean must be from 0 to 36 for Int8/, -> { random.poisson(mean: [37], dtype: Int8) }],
     [ArgumentError, /high must be larger than low/, -> { random.integers(high: [1, 0]) }],
     [RangeError, /bounds do not fit UInt8/, -> { random.integers(high: [257], dtype: UInt8) }],
     [TypeError, /trials must be an integer/, -> { random.binomial(n: 2.5, p: 0.5) }],
     [TypeError, /must be real/, -> { random.exponential(scale: [1i]) }],
     [NArray::ShapeError, /shape \[2,1\] does not broadcast to \[3\]/, -> { random.normal(3, mean: [[0], [1]]) }],
     [NArray::ShapeError, /weights of shape \[1\] do not fit 2 items/, -> { random.choice(2, p: [1]) }],
     [ArgumentError, /the weights must be finite and 0 or more/, -> { random.choice(2, p: [2, -1]) }],
     [ArgumentError, /every weight is 0/, -> { random.choice(2, p: [0, 0]) }],
     [ArgumentError, /fewer than 2 weights/, -> { random.choice(2, 2, p: [0, 1], replace: false) }],
     [ArgumentError, /3 of 2 items without replacement/, -> { random.choice(2, 3, replace: false) }],
     [ArgumentError, /1 of 0 items/, -> { random.choice([]) }]].each do |error, message, call|
      assert_error(error, message, &call)
    end
    assert_equal 0, random.state[:counter]
  end

  on_gpu "cuRAND's pseudorandom engines take rejection, and Sobol's refuse it" do
    assert_fits gamma_misfit(Curium::Random::Generator.new(seed: 1, engine: :xorwow).gamma(SIZE, shape: 1), 1)
    sobol = Curium::Random::Generator.new(engine: :sobol32)
    assert_in_delta 1, sobol.exponential(4096).mean, 0.01
    assert_error(ArgumentError, /gamma needs a pseudorandom engine/) { sobol.gamma(2, shape: 1) }
  end

  on_each_device "beta keeps the ratio of tiny shapes" do
    assert_in_delta 0.25, Curium::Random::Generator.new(seed: 1).beta(4000, a: 1e-305, b: 3e-305).mean, 0.03
  end

  private

  # The edges are those of a set that have a probability of a thousandth or more on each side.
  def misfit_within(edges, values, &cdf) = misfit_between(edges.select { cdf[_1].between?(1e-3, 0.999) }, values, &cdf)

  def gamma_misfit(values, shape)
    misfit_within([1e-20, 1e-6, 0.01, 0.1, 0.5, 1, 2, 3, 5, *(24..60).step(3)], values) do |x|
      (0..300).sum { Math.exp(((shape + _1) * Math.log(x)) - x - Math.lgamma(shape + _1 + 1).first) }
    end
  end

  def binomial_misfit(values, n, p)
    reach = (8 * Math.sqrt(n * p * (1 - p))).ceil + 3
    counts = [(n * p).floor - reach, 0].max..[(n * p).floor + reach, n].min
    cdf = counts.each_with_object({}) do |k, sums|
      ways = Math.lgamma(n + 1).first - Math.lgamma(k + 1).first - Math.lgamma(n - k + 1).first
      sums[k] = sums.fetch(k - 1, 0) + Math.exp(ways + (k * Math.log(p)) + ((n - k) * Math.log(1 - p)))
    end
    misfit_within(counts.step((reach / 32) + 1), values) { cdf[_1] }
  end
end
