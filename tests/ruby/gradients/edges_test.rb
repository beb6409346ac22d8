# frozen_string_literal: true

require_relative "../support/network_test_case"

# Derivatives where finite differences cannot go: at ties, at the ends of the types' ranges, and beside NaN.
class GradientEdgesTest < NetworkTestCase
  def gradient_of(*arguments, &) = Curium.grad(&).call(*arguments)

  on_each_device "the slopes of stddev and rms do not depend on the scale" do
    { SFloat => [1e19, 1e-23, 8e37], DFloat => [1e154, 1e-163, 4e307] }.each do |type, scales|
      scales.each do |scale|
        x = type[1, 2, -4] * scale

        assert_near DFloat[4, 7, -11] / Math.sqrt(372), gradient_of(x, &:stddev), 1e-6
        assert_near DFloat[1, 2, -4] / Math.sqrt(63), gradient_of(x, &:rms), 1e-6
      end
    end
  end

  on_each_device "nor on the mean" do
    x = SFloat[0, 1, 1] + 1e7

    assert_near DFloat[-2, 1, 1] / Math.sqrt(12), gradient_of(x, &:stddev), 1e-6
    assert_near DFloat[-2, 1, 1] / 3, gradient_of(x, &:var), 1e-6
  end

  on_each_device "the two elements around a quantile share it when they are equal too" do
    assert_array DFloat, [0.5, 0.5], gradient_of(DFloat[1, 1], &:median)
    assert_array DFloat, [0.5, 0.5, 0], gradient_of(DFloat[1, 1, 3]) { _1.percentile(25) }
  end

  on_each_device "interp has the table's slope at both its ends" do
    assert_array DFloat, [2, 2, 2, 0], gradient_of(DFloat[0, 1, 2, 3]) { Curium.interp(_1, [0, 1, 2], [0, 2, 4]).sum }
  end

  on_each_device "an activation in a branch that is not taken gives no NaN" do
    %i[gelu silu sigmoid].each do |name|
      gradient = gradient_of(DFloat[2, -1, 0]) { Curium.where(_1 > 0, NN.public_send(name, NMath.log(_1)), 0).sum }

      assert_equal [0, 0], gradient[1..].to_a, name
    end
  end

  on_each_device "nor does a row of padding that the loss ignores" do
    mask = SFloat[[0, 0], [-INFINITY, -INFINITY]]
    [->(x) { NN.softmax(x)[0, 0] }, ->(x) { NN.log_softmax(x)[0, 0] }, ->(x) { NN.cross_entropy(x, [0, -100]) },
     ->(x) { NN.cross_entropy(x, [0, -100], label_smoothing: 0.1) }].each do |loss|
      x = SFloat[[1, 2], [3, 4]]

      assert_near gradient_of(x, &loss), gradient_of(x) { loss.call(_1 + mask) }, 0
    end
  end
end
