# frozen_string_literal: true

require_relative "gradient_test_case"

# The base of the tests of Curium::NN. Each function is held to its definition and to finite differences in DFloat,
# and in the other types to what the CPU gives in DFloat.
class NetworkTestCase < GradientTestCase
  EPSILONS = { HFloat => 2.0**-10, BFloat => 2.0**-7, SFloat => 2.0**-23, DFloat => 2.0**-52 }.freeze

  # Compares whole arrays: each element within +relative+ of itself, and +absolute+ of the greatest.
  def assert_near(expected, actual, absolute = 1e-12, message = nil, relative: 0)
    expected, actual = [expected, actual].map { DFloat.cast(_1).to("cpu") }

    assert_equal expected.shape, actual.shape, message
    return if expected.empty?

    excess = (actual - expected).abs - (expected.abs * relative)

    assert_operator excess.max(nan: true), :<=, absolute * expected.abs.max, message
  end

  # The value of a half type is rounded once, so it is within half a unit of the exact one.
  # @param noise [Float] what sums may lose, as a share of the greatest element, in the type that computes them
  def assert_each_type(*arrays, types: FLOATS, noise: 64, name: nil, &block)
    types.each do |type|
      given = arrays.map { type.cast(_1) }
      value, *gradients = results_of(given, &block)
      doubles = given.map { DFloat.cast(_1.to("cpu")) }
      exact, *exact_gradients = Curium.with_device("cpu") { results_of(doubles, &block) }
      lost = noise * EPSILONS[type == DFloat ? DFloat : SFloat]

      assert_equal [type], [value, *gradients].map(&:class).uniq
      assert_near exact, value, lost, "#{name} in #{type}", relative: EPSILONS[type] / 2
      gradients.zip(exact_gradients).each_with_index do |(own, other), index|
        assert_near other, own, lost + (2 * EPSILONS[type]), "#{name} in #{type}, by array #{index}"
      end
    end
  end

  # Every index of a shape, in row-major order.
  def indices_of(shape) = [nil].product(*shape.map { Array(0..._1) }).map { _1.drop(1) }

  # @return [DFloat] with the block's value at each index
  def tabulated(shape, &) = DFloat.cast(indices_of(shape).map(&)).reshape(*shape)

  # The same values, with the second axis last in memory.
  def channels_last(array)
    array.transpose(0, *2...array.ndim, 1).dup.transpose(0, array.ndim - 1, *1...array.ndim - 1)
  end

  private

  # The value, and its gradients under a cotangent that every type holds exactly.
  def results_of(arrays, &block)
    (_, value), gradients = Curium.value_and_grad do |all|
      result = block.call(*all)
      [(DFloat.cast(result) * (((Int64.new(result.shape).seq * 7 % 11) - 5) / 4.0)).sum, result]
    end.call(arrays)

    assert_equal value.to_binary.hash, block.call(*arrays).to_binary.hash, "the value differs under grad"
    [value, *gradients]
  end
end
