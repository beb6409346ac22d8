# frozen_string_literal: true

require_relative "../test_helper"

# The base of the tests of Curium.grad.
class GradientTestCase < CuriumTest
  STEP = 1e-6

  # Holds the first and second derivatives of a block of DFloat arrays to central differences.
  def assert_derivatives(*arrays, order: 2, name: nil, &block)
    loss = ->(all) { weighed(block.call(*all.map(&:dup))) }
    gradient = Curium.grad(&loss)

    assert_gradient(loss, arrays, name)
    assert_gradient(->(all) { weighed(gradient.call(all)) }, arrays, "#{name}, twice") if order > 1
  end

  # @return [DFloat] distinct numbers from the range
  def spread(*shape, within: -1.0..1.0, seed: 1)
    Curium::Random::Generator.new(seed:).uniform(shape, low: within.begin, high: within.end)
  end

  private

  def assert_gradient(loss, arrays, name)
    value, gradients = Curium.value_and_grad(&loss).call(arrays)

    assert_in_delta loss.call(arrays), value, 1e-12 * (1 + value.abs), name
    gradients.each_with_index do |gradient, which|
      expected = differences(loss, arrays, which)

      assert_equal [DFloat, arrays[which].shape], [gradient.class, gradient.shape]
      assert_operator (gradient - expected).abs.max(nan: true), :<=, 1e-6 * (1 + expected.abs.max),
                      -> { "#{name}: #{gradient.to_a} for #{expected.to_a}, by array #{which}" }
    end
  end

  def differences(loss, arrays, which)
    slopes = Array.new(arrays[which].size) do |place|
      above, below = [STEP, -STEP].map { |step| loss.call(arrays.map(&:dup).tap { _1[which][place] += step }) }
      (above - below) / (2 * STEP)
    end
    DFloat.cast(slopes).reshape(*arrays[which].shape)
  end

  # One number that depends on every element, and not linearly.
  def weighed(results)
    [results].flatten.each_with_index.sum(0.0) do |result, index|
      values = result.is_a?(NArray) ? result.cast_to(DFloat) : DFloat.ones(1) * result
      NMath.sin((values * 0.5) + values.new_zeros.seq(index + 1)).sum
    end
  end
end
