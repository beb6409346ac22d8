# frozen_string_literal: true

require_relative "../support/network_test_case"

class ActivationsTest < NetworkTestCase
  DEFINITIONS = {
    [:relu, {}] => ->(x) { [x, 0].max },
    [:sigmoid, {}] => ->(x) { 1 / (1 + Math.exp(-x)) },
    [:silu, {}] => ->(x) { x / (1 + Math.exp(-x)) },
    [:gelu, {}] => ->(x) { x * Math.erfc(-x / Math.sqrt(2)) / 2 },
    [:gelu, { approximate: :tanh }] =>
      ->(x) { x * (1 + Math.tanh(Math.sqrt(2 / Math::PI) * (x + (0.044715 * (x**3))))) / 2 }
  }.freeze

  DEFINITIONS.each do |(name, options), definition|
    on_each_device "#{name} #{options.values.join}" do
      x = spread(2, 3, 4, within: -6.0..6.0)
      function = ->(input) { NN.public_send(name, input, **options) }

      [x, channels_last(x), x.reverse(1)].each { assert_near _1.map(&definition), function.call(_1) }
      assert_derivatives(x[0, true, true], &function)
      assert_each_type(x) { function.call(channels_last(_1)) }
    end

    on_each_device "#{name} #{options.values.join} far from 0, and of NaN" do
      x = SFloat[-1e30, -200, -90, 90, 200, 1e30]
      total = ->(input) { NN.public_send(name, input, **options).sum }
      slopes = name == :sigmoid ? [0] * 6 : [0, 0, 0, 1, 1, 1]

      assert_close x.to_a.map(&definition), NN.public_send(name, x, **options).to_a, 1e-6, floor: 1
      assert_close slopes, Curium.grad(&total).call(x).to_a, 1e-6, floor: 1
      assert_close [0] * 4, Curium.grad { Curium.grad(&total).call(_1).sum }.call(x[1..4]).to_a, 1e-6, floor: 1
      assert_predicate total.call(SFloat[NAN]), :nan?
    end
  end

  on_each_device "gelu keeps its digits in the left tail" do
    x = [-5, -6, -9, -12]
    expected = x.map(&DEFINITIONS[[:gelu, {}]])

    { BFloat => 2.0**-8, SFloat => 2e-5, DFloat => 1e-13 }.each do |type, tolerance|
      assert_near DFloat.ones(4), DFloat.cast(NN.gelu(type.cast(x))) / DFloat.cast(expected), tolerance
    end
  end

  on_each_device "relu has a slope of 0 at 0" do
    assert_array SFloat, [0, 0, 1], Curium.grad { NN.relu(_1).sum }.call(SFloat[-1, 0, 1])
  end

  on_each_device "softmax and its logarithm, along any axis" do
    x = spread(3, 4, 5, within: -5.0..5.0)
    [0, 1, -1].each do |axis|
      shares = NMath.exp(x) / NMath.exp(x).sum(axis:, keepdims: true)

      assert_near shares, NN.softmax(x, axis)
      assert_near NMath.log(shares), NN.log_softmax(x, axis:)
    end
    assert_derivatives(spread(2, 3)) { [NN.softmax(_1), NN.log_softmax(_1, dim: 0)] }
    assert_each_type(spread(7, 300) * 8) { NN.softmax(_1) }
    assert_each_type(spread(7, 300) * 8) { NN.log_softmax(_1) }
  end

  on_each_device "softmax of large, hidden and NaN logits" do
    assert_array HFloat, [[0.5, 0, 0.5], [NAN] * 3], NN.softmax(HFloat[[60_000, -INFINITY, 60_000], [1, NAN, 2]])
    assert_array SFloat, [0, -1000, -INFINITY], NN.log_softmax(SFloat[1000, 0, -INFINITY])
    assert_equal [0, 3], NN.softmax(SFloat.zeros(0, 3)).shape
  end

  on_each_device "dropout keeps the mean, and its gradient has the same mask" do
    x = SFloat.ones(100_000)
    (_, kept), gradient = Curium.value_and_grad { |a| NN.dropout(a, 0.2).then { [_1.sum, _1] } }.call(x)

    assert_equal [0, 1.25], kept.unique.to_a
    assert_in_delta 1, kept.mean, 0.01
    assert_equal kept, gradient
    refute_equal kept, NN.dropout(x, p: 0.2)
  end

  on_each_device "dropout of nothing and of all, in a copy" do
    x = HFloat[1, 2]
    NN.dropout(x, training: false).fill(9)

    assert_array HFloat, [1, 2], NN.dropout(x, 0)
    assert_array HFloat, [0, 0], NN.dropout(x, 1)
    assert_derivatives(spread(20)) { |a| NArray.srand(5).then { NN.dropout(a) } }
  end

  test "bad arguments are named", signatures: false do
    x = SFloat.ones(2)

    assert_error(TypeError, "relu: the input is Int32; cast it to a float type") { NN.relu(Int32[1]) }
    assert_error(TypeError, "gelu: the input must be an array, not [1]") { NN.gelu([1]) }
    assert_error(ArgumentError, "approximate must be one of [:none, :tanh]") { NN.gelu(x, approximate: true) }
    assert_error(NArray::DimensionError, "softmax: axis 1") { NN.softmax(x, 1) }
    assert_error(ArgumentError, "softmax: dim is given twice") { NN.softmax(x, 0, dim: 0) }
    assert_error(ArgumentError, "the probability is nan, but must be from 0 to 1") { NN.dropout(x, NAN) }
    assert_error(TypeError, "training must be true or false, not 0") { NN.dropout(x, 0.5, 0) }
    assert_error(ArgumentError, "wrong number of arguments") { NN.dropout(x, 0.5, true, true) }
  end
end
