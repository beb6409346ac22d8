# frozen_string_literal: true

require_relative "../../support/array_fire_test_case"

class ArrayFireDataTest < ArrayFireTestCase
  on_each_device "new arrays" do
    assert_af [2, 1, 2], [1.5] * 4, Data.constant(3, [2, 1, 2], 1.5)
    assert_equal %i[s64 u64], [Data.constant_long(1, [1], -1), Data.constant_ulong(1, [1], 1)].map(&:get_type)
    assert_af [2, 3], [0, 1, 0, 1, 0, 1], Data.range(2, [2, 3], -1)
    assert_af [2, 3], [0, 0, 1, 1, 2, 2], Data.range(2, [2, 3], 1)
    assert_af [2, 3], [1, 0, 0, 1, 0, 0], Data.identity(2, [2, 3])
    assert_af [3, 3], [0, 0, 0, 7, 0, 0, 0, 8, 0], Data.diag_create(af([2], [7, 8]), 1)
  end

  on_each_device "rearranging" do
    { [:diag_extract, 1] => [[2], [3, 6]], [:tile, 2, 1, 1, 1] => [[4, 3], [1, 2, 1, 2, 3, 4, 3, 4, 5, 6, 5, 6]],
      [:reorder, 2, 1, 0, 3] => [[1, 3, 2], [1, 3, 5, 2, 4, 6]], [:shift, 1, 1, 0, 0] => [[2, 3], [6, 5, 2, 1, 4, 3]],
      [:flat] => [[6], [1, 2, 3, 4, 5, 6]], [:flip, 1] => [[2, 3], [5, 6, 3, 4, 1, 2]],
      [:lower, false] => [[2, 3], [1, 2, 0, 4, 0, 0]],
      [:upper, true] => [[2, 3], [1, 0, 3, 1, 5, 6]] }.each do |(name, *others), expected|
      assert_af(*expected, Data.public_send(name, wide, *others))
    end
    assert_af [3, 3], [1, 2, 7, 3, 4, 8, 5, 6, 9], Data.join(0, wide, af([1, 3], [7, 8, 9]))
  end

  on_each_device "selecting" do
    mask = wide > 3

    assert_af [2, 3], [-1, -2, -3, 4, 5, 6], Data.select(mask, wide, wide * -1)
    assert_af [2, 3], [0, 0, 0, 4, 5, 6], Data.select_scalar_r(mask, wide, 0)
    assert_af [2, 3], [1, 2, 3, 0, 0, 0], Data.select_scalar_l(mask, 0, wide)
    assert_af [2, 3], [2, 4, 6, 4, 5, 6], wide.tap { Data.replace(_1, mask, wide * 2) }
  end

  on_each_device "a seed repeats a stream, in the default engine or another" do
    Random.set_seed(5)
    first = Random.randu(2, [3, 2])
    engine = Random.create_random_engine(:AF_RANDOM_ENGINE_MERSENNE, 5)

    assert_equal [[3, 2], 5], [first.dims, Random.get_seed]
    refute_equal first, Random.randu(2, [3, 2])
    assert_equal first, Random.random_uniform(2, [3, 2], engine)
    Random.random_engine_set_seed(engine, 6)

    refute_equal first, Random.random_uniform(2, [3, 2], engine)
    assert_equal "AF_RANDOM_ENGINE_MERSENNE_GP11213", Random.random_engine_get_type(engine)
    assert_error(ArgumentError, /type :AF_RANDOM is none of/) { Random.create_random_engine(:AF_RANDOM, 1) }
  end

  on_each_device "the two distributions have their moments" do
    Random.set_seed(1)
    { randu: [0.5, 1.0 / 12], randn: [0, 1] }.each do |name, (mean, variance)|
      sample = Random.public_send(name, 2, [400, 250])

      assert_in_delta mean, Statistics.mean_all(sample), 0.02 * Math.sqrt(variance)
      assert_in_epsilon variance, Statistics.var_all(sample, false), 0.03
    end
  end
end
