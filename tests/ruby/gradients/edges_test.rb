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

  on_each_device "products pass through what their type does not hold" do
    assert_array HFloat, [2.0**-6, 2.0**-6, 512, 512], gradient_of(HFloat[256, 256, 2.0**-7, 2.0**-7], &:prod)
    assert_array SFloat, [0] * 4, gradient_of(SFloat[0, 0, 1e30, 1e30], &:prod)
    assert_array DFloat, [3, 3] + ([0] * 1998), gradient_of(DFloat.new(2000).fill(3)) { _1.cumprod[1] }
    assert_array DFloat, [3, 2, 0], gradient_of(DFloat[2, 3, NAN]) { _1.cumprod[1] }
  end

  on_each_device "saturated functions of half types keep their slopes" do
    share = 1 / (1 + Math.exp(6.5))
    slopes = [3.5, 10].map { Math.cosh(_1)**-2 }

    assert_near slopes, gradient_of(BFloat[3.5, 10]) { NMath.tanh(_1).sum }, 0, relative: 0.004
    assert_near DFloat[-1, 1] * share * (1 - share), gradient_of(BFloat[0, 6.5]) { NN.softmax(_1)[1] }, 0.004
    assert_near [0.6, 0.8], gradient_of(HFloat[48_000, 64_000]) { NMath.hypot(_1[0..0], _1[1..]).sum }, 0.001
  end

  on_each_device "cov, norm and det keep their slopes at extreme scales" do
    { SFloat => [1e-23, 1e19], DFloat => [1e-170, 1e150] }.each do |type, scales|
      scales.each { |scale| assert_near DFloat[-1, 0, 1] * scale, gradient_of(type[1, 2, 3] * scale, &:cov), 1e-6 }
    end
    [1e-130, 1e130].each do |scale|
      assert_near DFloat[6, 8] * scale, gradient_of(DFloat[3, 4] * scale) { Linalg.norm(_1)**2 }
    end
    [[2, 1e-25], [30, 20.0]].each do |size, scale|
      assert_near DFloat.eye(size) * (scale**(size - 1)), gradient_of(SFloat.eye(size) * scale) { Linalg.det(_1) }, 1e-4
    end
  end

  on_each_device "clip at a bound, and powers at 0" do
    assert_array DFloat, [1, 1, 0], gradient_of(DFloat[0, 1, 2]) { _1.clip(0, 1).sum }
    assert_near [0, 2, 2], gradient_of(DFloat[0, 4, 4]) { Linalg.norm(_1, 0.5) }
    assert_array SFloat, [0], gradient_of(SFloat[1e-40]) { (_1**SFloat[0]).sum }
  end

  on_each_device "a row that is not used gives no NaN" do
    x = DFloat[[1, 2, 4], [1, NAN, INFINITY]]
    [->(a) { a.prod(axis: 1)[0] }, ->(a) { NN.layer_norm(a, 3)[0, 0] }, ->(a) { NN.rms_norm(a, 3)[0, 0] },
     ->(a) { NN.batch_norm(a.transpose, nil, nil, training: true)[0, 0] }].each do |function|
      assert_equal [0, 0, 0], gradient_of(x, &function)[1, true].to_a
    end
    assert_equal 0, gradient_of(DFloat[1e-320, 0.5]) { NMath.ndtri(_1)[1] }[0]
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

  on_each_device "logsumexp of an infinity follows it" do
    assert_array DFloat, [1, 0], gradient_of(DFloat[INFINITY, 1], &:logsumexp)
  end

  on_each_device "a number may be the parameter of a draw" do
    random = Curium::Random::Generator.new(seed: 1)

    assert_in_delta 3, gradient_of(2.0) { random.normal(3, mean: _1).sum }, 0
  end
end
