# frozen_string_literal: true

require_relative "../support/network_test_case"

class NormalizationTest < NetworkTestCase
  def standardized(values, axes, eps: 1e-5)
    centred = values - values.mean(axis: axes, keepdims: true)
    centred / NMath.sqrt((centred**2).mean(axis: axes, keepdims: true) + eps)
  end

  on_each_device "layer_norm and rms_norm over one axis or more" do
    x = spread(2, 3, 4)
    weight, bias = [2, 3].map { spread(3, 4, seed: _1) }

    assert_near standardized(x, [2]), NN.layer_norm(x, 4)
    assert_near (standardized(x, [1, 2], eps: 0.1) * weight) + bias, NN.layer_norm(x, [3, 4], weight, bias, 0.1)
    assert_near x / x.rms(axis: [1, 2], keepdims: true) * weight, NN.rms_norm(x, [3, 4], weight)
    assert_derivatives(x, weight, bias) { |a, w, b| [NN.layer_norm(a, [3, 4], w, b), NN.rms_norm(a, 4, w[0, true])] }
    assert_derivatives(weight, bias, x[0, true, true]) { |a, w, b| NN.layer_norm(a, [3, 4], w, b) }
  end

  on_each_device "they compute half types in single precision" do
    arrays = [(spread(5, 768) * 3000) + 500, spread(768, seed: 2), spread(768, seed: 3)]

    assert_each_type(*arrays) { |x, weight, bias| NN.layer_norm(x, 768, weight, bias) }
    assert_each_type(*arrays.first(2)) { |x, weight| NN.rms_norm(x, 768, weight, eps: 1e-6) }
    assert_instance_of BFloat, NN.layer_norm(BFloat.cast(arrays[0]), 768, SFloat.cast(arrays[1]))
  end

  [8, 40, 384, 1000, 4104, 20_000].each do |width|
    on_each_device "rows of #{width} after a residual sum", signatures: false do
      arrays = [spread(3, width), spread(width, seed: 2), spread(width, seed: 3)]
      terms = [1, 2].map { HFloat.cast(spread(11, width, seed: _1)).evaluate }
      total = terms[0] + terms[1]

      assert_each_type(*arrays, noise: 256) { |x, weight, bias| NN.layer_norm(x, width, weight, bias) }
      assert_equal NN.rms_norm((terms[0] + terms[1]).evaluate, width), NN.rms_norm(total, width)
      assert_equal terms[0] + terms[1], total
    end
  end

  on_each_device "a compiled residual sum is right whether it is dropped, read again or returned" do
    norm = ->(x) { NN.layer_norm(x, 384) }
    uses = [norm, ->(sum) { norm.call(sum).evaluate + sum }, ->(sum) { [norm.call(sum).evaluate, sum] },
            ->(sum) { sum.tap { norm.call(_1).evaluate } }]
    uses.each do |use|
      compiled = Curium.compile { |x, y| use.call(x + y) }
      4.times do |turn|
        x, y = [1, 2].map { SFloat.cast(spread(11, 384, seed: (2 * turn) + _1)).evaluate }

        assert_equal use.call(x + y), compiled.call(x, y)
      end
    end
  end

  on_each_device "a large mean does not cancel" do
    assert_near [-1, 1, -1, 1], NN.layer_norm(SFloat[0, 1, 0, 1] + 100_000, 4, eps: 0), 1e-6
  end

  on_each_device "equal elements give zeros" do
    [SFloat, DFloat].product([384, 7]).each do |type, width|
      rows = type.cast((DFloat.new(40, 1).seq(1) * 3700.37).tile(1, width))

      assert_equal type.zeros(40, width), NN.layer_norm(rows, width, eps: 1e-12)
    end
  end

  { SFloat => [1e20, 3e38], BFloat => [1e20, 3e38], DFloat => [1e160, 1.7e308] }.each do |type, sizes|
    sizes.product([8, 7, 2048]).each do |size, width|
      on_each_device "rows of #{width} #{type} near #{size} are normalised, beside ordinary ones", signatures: false do
        factors = DFloat[[size], [1], [size]]
        x = type.cast(spread(3, width, within: -1.0..-0.5).tap { _1[true, 0] = 1 } * factors)
        plain = DFloat.cast(x) / factors
        eps = DFloat[[0], [1e-5], [0]]
        tolerance = 8 * type::EPSILON

        assert_near standardized(plain, [1], eps:), NN.layer_norm(x, width), tolerance
        assert_near standardized(plain, [1], eps:).transpose, NN.batch_norm(x.transpose, nil, nil, training: true),
                    tolerance
        assert_near plain / NMath.sqrt((plain**2).mean(axis: 1, keepdims: true) + eps),
                    NN.rms_norm(x, width, eps: 1e-5), tolerance
      end
    end
  end

  on_each_device "the gradient shrinks as the input grows, and tiny inputs need no eps" do
    weights = spread(8, seed: 2)
    { SFloat => 2.0**80, DFloat => 2.0**600 }.each do |type, size|
      x = type.cast(spread(2, 8))
      gradient = Curium.grad { |input, eps| (NN.layer_norm(input, 8, eps:) * type.cast(weights)).sum(keepdims: true) }

      assert_near gradient.call(x, 0), gradient.call(x * size, 1e-5) * size, 1e-5
      assert_near NN.layer_norm(x, 8, eps: 0), NN.layer_norm(x / size, 8, eps: 0), 1e-6
      assert_near type.zeros(8), NN.layer_norm(type.ones(8) * size, 8)
    end
  end

  on_each_device "batch_norm in training updates the running statistics" do
    x = spread(4, 3, 5) + 2
    [x, channels_last(x)].each do |input|
      mean = DFloat[1, 2, 3]
      variance = DFloat[4, 5, 6]
      earlier = mean + 0

      assert_near standardized(x, [0, 2]), NN.batch_norm(input, mean, variance, training: true, momentum: 0.25)
      assert_near (earlier * 0.75) + (x.mean(axis: [0, 2]) * 0.25), mean
      assert_near (DFloat[4, 5, 6] * 0.75) + (x.var(axis: [0, 2]) * 0.25), variance
    end
  end

  on_each_device "batch_norm by the running statistics" do
    x = spread(2, 3, 4)
    mean, variance, weight, bias = Array.new(4) { spread(3, within: 0.5..2.0, seed: _1) }
    column = ->(values) { values[true, :new] }

    assert_near ((x - column[mean]) / NMath.sqrt(column[variance] + 1e-5) * column[weight]) + column[bias],
                NN.batch_norm(x, mean, variance, weight, bias)
    assert_derivatives(x, mean, variance, weight, bias) { |*arrays| NN.batch_norm(*arrays) }
  end

  on_each_device "batch_norm's derivatives and types, in both layouts" do
    [:itself.to_proc, method(:channels_last)].each do |layout|
      training = ->(x, weight, bias) { NN.batch_norm(layout.call(x), nil, nil, weight, bias, training: true) }

      assert_derivatives(spread(2, 3, 2), spread(3, seed: 2), spread(3, seed: 3), &training)
      assert_each_type(spread(8, 16, 9, 9) + 3, spread(16, seed: 2), spread(16, seed: 3), &training)
    end
  end

  on_each_device "under grad, the running statistics are constants" do
    mean = SFloat.zeros(2)
    variance = SFloat.ones(2)
    x = SFloat[[1, 2], [3, 6]]
    Curium.grad { NN.batch_norm(_1, mean, variance, training: true, momentum: 1).sum }.call(x)

    assert_equal [[2, 4], [2, 8]], [mean.to_a, variance.to_a]
    assert_error(GradientError, "the running mean depends on what is being differentiated") do
      Curium.grad { NN.batch_norm(x, _1, variance, training: true).sum }.call(mean)
    end
  end

  test "bad arguments are named" do
    x = SFloat.ones(1, 3)

    assert_error(NArray::ShapeError, "layer_norm: the input has shape [1,3], which does not end in [4]") do
      NN.layer_norm(x, 4)
    end
    assert_error(NArray::ShapeError, "rms_norm: the weight has shape [1,3], not [3]") { NN.rms_norm(x, 3, x) }
    assert_error(ArgumentError, "eps is -1, but must be at least 0") { NN.layer_norm(x, 3, eps: -1) }
    assert_error(ArgumentError, "give both the running mean and") { NN.batch_norm(x, nil, nil) }
    assert_error(NArray::ShapeError, "more than one value for each channel") do
      NN.batch_norm(x, nil, nil, training: true)
    end
    assert_raises(FrozenError) { NN.batch_norm(x.tile(2, 1), SFloat.ones(3).freeze, SFloat.ones(3), training: true) }
  end
end
