# frozen_string_literal: true

require_relative "../support/network_test_case"

# Whole networks, which use every function of the table.
class TrainingTest < NetworkTestCase
  SHAPES = { words: [11, 16], into: [48, 16], gain: [16], filter: [8, 1, 3, 3], up: [8, 2, 2, 2],
             out: [11, 16], bias: [11] }.freeze

  def parameters(type = SFloat)
    SHAPES.each_with_index.to_h { |(name, shape), seed| [name, type.cast(spread(*shape, seed:) / 2)] }
  end

  def attended(model, words)
    x = NN.layer_norm(NN.dropout(NN.embedding(words, model[:words]), 0.1), 16, model[:gain])
    parts = NN.linear(x, model[:into]).reshape(*words.shape, 3, 2, 8)
    heads = NN.attention(*Array.new(3) { parts[true, true, _1, true, true].transpose(0, 2, 1, 3) }, causal: true)
    NN.rms_norm(x + NN.gelu(heads.transpose(0, 2, 1, 3).reshape(*x.shape)), 16)
  end

  def loss_of(model, words, statistics)
    x = attended(model, words)
    image = NN.conv2d(x[true, :new, false], model[:filter], padding: 1)
    image = NN.relu(NN.batch_norm(image, *statistics, training: true))
    image = NN.conv_transpose2d(NN.max_pool2d(image, 2) + NN.avg_pool2d(NN.silu(image), 2), model[:up], stride: 2)
    gate = NN.sigmoid(image[true, 0, false]) + NN.softmax(image[true, 1, false])
    logits = NN.linear(x * gate, model[:out], model[:bias])
    NN.cross_entropy(NN.log_softmax(logits).transpose(0, 2, 1), (words + 1) % 11)
  end

  # @return [Array] the losses, and all that the steps have written
  def train(type, steps, &)
    NArray.srand(1)
    model = parameters
    statistics = [SFloat.zeros(8), SFloat.ones(8)]
    optimizer = NN::AdamW.new(model, learning_rate: 0.02)
    gradient = Curium.value_and_grad { |all, words| loss_of(all.transform_values { type.cast(_1) }, words, statistics) }
    step = yield(->(words) { gradient.call(model, words).tap { optimizer.step(_1.last) }.first })
    losses = Array.new(steps) do |turn|
      optimizer.learning_rate = 0.03 if turn == 4
      step.call((Int32.new(3, 4).seq(turn) * 5 % 11).evaluate)
    end
    [losses, [*model.values, *statistics, *optimizer.state.values].map { _1.to_binary.hash }]
  end

  test "these use every function of the table" do
    table = File.read(File.expand_path("../../../libcore/include/curium/nn_table.def", __dir__))

    assert_empty table.scan(/^CURIUM_FUNCTION\(\d+, (\w+)/).flatten - File.read(__FILE__).scan(/NN\.([a-z_]+)/).flatten
  end

  on_each_device "the gradient agrees with a finite difference along a direction", signatures: false do
    model = parameters(DFloat)
    direction = model.transform_values { spread(*_1.shape, seed: 20) }
    loss = ->(all) { NArray.srand(1).then { loss_of(all, Int32.new(3, 4).seq % 11, [nil, nil]) } }
    moved = ->(step) { loss.call(model.merge(direction) { |_, array, along| array + (along * step) }) }
    slope = Curium.grad(&loss).call(model).sum { |name, gradient| gradient.mulsum(direction[name]) }

    assert_in_epsilon (moved.call(STEP) - moved.call(-STEP)) / (2 * STEP), slope, 1e-6
  end

  [SFloat, BFloat].each do |type|
    on_each_device "a compiled step in #{type} learns, with the bits of the uncompiled one", signatures: false do
      plain = train(type, 30, &:itself)

      assert_operator plain.first.last, :<, plain.first.first / 4
      assert_equal(plain, train(type, 30) { Curium.compile(&_1) })
    end
  end

  on_each_device "a replay with a bad class updates nothing" do
    weight = SFloat.ones(3, 2)
    optimizer = NN::Adam.new(weight)
    gradient = Curium.grad { |logits, classes| NN.cross_entropy(logits, classes) }
    step = Curium.compile { |classes| optimizer.step(gradient.call(weight, classes)) && nil }
    2.times { step.call(Int32[0, 1, 1]) }
    before = [weight.to_a, optimizer.state.transform_values(&:to_a)]

    assert_raises(IndexError) { step.call(Int32[0, 2, 1]).then { weight.to_a } }
    assert_equal before, [weight.to_a, optimizer.state.transform_values(&:to_a)]
  end
end
