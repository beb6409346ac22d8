# frozen_string_literal: true

require_relative "../support/network_test_case"

class ConvolutionTest < NetworkTestCase
  # The shapes of the input and the weight, and the settings.
  CASES = [
    [[2, 2, 7], [3, 2, 3], {}],
    [[1, 4, 9], [2, 2, 2], { stride: 3, padding: 4, dilation: 2, groups: 2 }],
    [[2, 2, 5, 4], [3, 2, 3, 2], { stride: [2, 1], padding: [1, 0] }],
    [[1, 3, 4, 5], [3, 1, 2, 3], { groups: 3, dilation: [2, 1], padding: 1 }],
    [[2, 3, 3, 3], [2, 3, 1, 1], {}],
    [[1, 2, 4, 3], [2, 2, 1, 1], { stride: 2 }],
    [[1, 2, 3, 4, 3], [2, 2, 2, 3, 1], { stride: [1, 2, 2], padding: [1, 1, 0] }]
  ].freeze

  # Those of real networks, for which a GPU's library has kernels of its own.
  LARGE_CASES = [
    [[4, 3, 32, 32], [16, 3, 7, 7], { stride: 2, padding: 3 }],
    [[4, 32, 14, 14], [64, 32, 3, 3], { padding: 1 }],
    [[4, 32, 14, 14], [32, 1, 3, 3], { padding: 1, groups: 32 }],
    [[2, 16, 100], [24, 16, 4], { padding: :same }],
    [[2, 8, 6, 6, 6], [8, 8, 3, 3, 3], { stride: 2 }]
  ].freeze

  def conv(input, weight, ...) = NN.public_send(:"conv#{weight.ndim - 2}d", input, weight, ...)
  def transposed(input, weight, ...) = NN.public_send(:"conv_transpose#{weight.ndim - 2}d", input, weight, ...)

  def by_definition(input, weight, stride: 1, padding: 0, dilation: 1, groups: 1)
    input, weight = [input, weight].map { _1.to("cpu") }
    axes = input.shape.drop(2).zip(weight.shape.drop(2), *[stride, padding, dilation].map { Array(_1) * 3 })
    lengths = axes.map { |length, taps, step, pad, gap| ((length + (2 * pad) - (gap * (taps - 1)) - 1) / step) + 1 }
    tabulated([input.shape[0], weight.shape[0], *lengths]) do |item, out, *window|
      first = out / (weight.shape[0] / groups) * weight.shape[1]
      indices_of(weight.shape.drop(1)).sum do |channel, *taps|
        place = place_of(window, taps, axes)
        place ? input[item, first + channel, *place] * weight[out, channel, *taps] : 0
      end
    end
  end

  def place_of(window, taps, axes)
    axes.each_with_index.map do |(length, _, step, pad, gap), axis|
      ((window[axis] * step) + (taps[axis] * gap) - pad).tap { return nil unless (0...length).cover?(_1) }
    end
  end

  CASES.each do |input_shape, weight_shape, settings|
    on_each_device "#{input_shape} by #{weight_shape}", signatures: input_shape.first == 2 do
      x = spread(*input_shape)
      weight = spread(*weight_shape, seed: 2)
      bias = spread(weight_shape.first, seed: 3)
      expected = by_definition(x, weight, **settings)

      assert_near expected, conv(channels_last(x), weight, **settings)
      assert_near expected[0, false] + bias[true, *[:new] * (x.ndim - 2)], conv(x[0, false], weight, bias, **settings)
      assert_derivatives(x, weight, bias) { |*arrays| conv(*arrays, **settings) }
      assert_each_type(x, weight, bias) { |*arrays| conv(*arrays, **settings) }
    end

    on_each_device "the transpose of #{input_shape} by #{weight_shape} is the adjoint", signatures: false do
      x = spread(*input_shape)
      weight = spread(*weight_shape, seed: 2)
      y = spread(*conv(x, weight, **settings).shape, seed: 3)
      missing = x.shape.zip(transposed(y, weight, **settings).shape).drop(2).map { _1.reduce(:-) }
      function = ->(*arrays) { transposed(*arrays, **settings, output_padding: missing) }

      assert_in_delta by_definition(x, weight, **settings).mulsum(y), function.call(y, weight).mulsum(x), 1e-12
      assert_derivatives(y, weight, spread(input_shape[1]), &function)
      assert_each_type(y, weight, spread(input_shape[1]), &function)
    end
  end

  LARGE_CASES.each do |input_shape, weight_shape, settings|
    on_each_device "each type of #{input_shape} by #{weight_shape}", signatures: false do
      arrays = [spread(*input_shape), spread(*weight_shape, seed: 2), spread(weight_shape.first, seed: 3)]

      assert_each_type(*arrays) { |*all| conv(*all, **settings) }
      assert_each_type(*arrays.first(2), types: [BFloat]) { |*all| conv(*all, **settings) }
    end
  end

  on_each_device "padding to the same lengths puts the odd element last" do
    assert_array SFloat, [[21, 32, 3]], NN.conv1d(SFloat[[1, 2, 3]], SFloat[[[1, 10]]], padding: :same)
    assert_array SFloat, [[21, 32]], NN.conv1d(SFloat[[1, 2, 3]], SFloat[[[1, 10]]], padding: "valid")
  end

  on_each_device "NaN reaches only the windows that hold it" do
    x = SFloat.ones(2, 16, 32, 32).tap { _1[0, 0, 9, 9] = NAN }

    assert_equal 9 * 16, NN.conv2d(x, SFloat.ones(16, 16, 3, 3), padding: 1).isnan.count_true
  end

  on_cpu "a long signal is unfolded in parts, which agree with the whole" do
    x = spread(2, 1, 9000)
    weight = spread(1, 1, 1001, seed: 2)
    by_transforms = ->((a, w)) { (0..1).sum { (FFT.fftconvolve(a[_1, 0, true], w[0, 0, true].reverse)**2).sum } }
    value, gradients = Curium.value_and_grad { |(a, w)| (NN.conv1d(a, w, padding: 1000)**2).sum }.call([x, weight])

    assert_in_epsilon by_transforms.call([x, weight]), value, 1e-12
    gradients.zip([x, weight]) { |gradient, array| assert_in_epsilon 2 * value, gradient.mulsum(array), 1e-12 }
  end

  on_each_device "the result is an array of its own, and empty ones work" do
    result = NN.conv2d(SFloat.ones(1, 1, 2, 2), SFloat.ones(2, 1, 1, 1))
    result[0, 1, true, 0] = 5

    assert_equal [1, 1, 1, 1, 5, 1, 5, 1], result.reshape(8).to_a
    assert_raises(UnallocatedError) { result.free.to_a }
    assert_equal [0, 2, 3], NN.conv1d(SFloat.zeros(0, 1, 4), SFloat.ones(2, 1, 2)).shape
  end

  test "bad arguments are named" do
    x = SFloat.ones(1, 3, 4, 4)
    weight = SFloat.ones(2, 3, 3, 3)

    assert_error(NArray::ShapeError, "has 3 channels, but a weight of shape [2,3,3,3] in 2 group(s) takes 6") do
      NN.conv2d(x, weight, groups: 2)
    end
    assert_error(NArray::ShapeError, "conv1d: the weight has shape [2, 3, 3, 3], not 3 axes") { NN.conv1d(x, weight) }
    assert_error(NArray::ShapeError, "a window that spans 5 does not fit an axis of 4") do
      NN.conv2d(x, weight, dilation: 2)
    end
    assert_error(ArgumentError, "the stride is 0, but must be from 1") { NN.conv2d(x, weight, nil, 0) }
    assert_error(ArgumentError, "padding is [1, 1, 1], but needs one value or 2") do
      NN.conv2d(x, weight, padding: [1] * 3)
    end
    assert_error(ArgumentError, "needs a stride of 1") { NN.conv2d(x, weight, stride: 2, padding: :same) }
    assert_error(ArgumentError, "is longer than") { NN.conv2d(x, weight, padding: 2**30) }
    assert_error(ArgumentError, "an output padding of 1 is not less") do
      NN.conv_transpose2d(x, x[0, true, :new, false], output_padding: 1)
    end
  end
end
