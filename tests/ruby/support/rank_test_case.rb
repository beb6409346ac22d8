# frozen_string_literal: true

require_relative "../test_helper"

# The base of the tests that every rank of a world runs, in one order. Alone, they run in a world of one.
class RankTestCase < CuriumTest
  i_suck_and_my_tests_are_order_dependent!

  # Under a launcher, only on the device that it has named.
  def self.on_each_rank(name, **options, &block)
    ENV.key?("NCCL_HOSTID") ? test(name, **options, &block) : on_each_device(name, **options, &block)
  end

  def world = Distributed.init
  def rank = world.rank
  def ranks = world.size

  # @return [NArray] small whole numbers, which differ with the seed
  def whole_numbers(type, *shape, seed: 0)
    values = Curium::Random::Generator.new(seed:).integers([1, *shape], low: 0,
                                                                        high: type == Bit ? 2 : 6).reshape(shape)
    type.cast(COMPLEXES.include?(type) ? values * (1 + 2i) : values)
  end

  def noise(*shape, seed: 0) = Curium::Random::Generator.new(seed:).normal(shape)

  def assert_near(expected, actual, tolerance = 1e-12, message = nil)
    assert_equal(*[expected, actual].map { [_1.class, (_1.shape if _1.is_a?(NArray))] }, message)
    assert_close(*[expected, actual].map { _1.is_a?(NArray) ? _1.to_a.flatten : [_1] }, tolerance, message, floor: 1)
  end
end
