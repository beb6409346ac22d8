# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/tiny_models"

# bin/check-models compares them with transformers and timm, on real weights.
class ModelsTest < CuriumTest
  include TinyModels

  TEXTS = [[5, 200, 7, 7, 90, 31], [1, 2, 3, 4, 5, 6]].freeze

  on_each_device "padding changes no embedding of BERT's" do
    model = Bert.new(BERT, random_weights(Bert, BERT))
    ids = Int32[[2, 4, 5, 7, 3], [2, 6, 3, 0, 0]]
    %i[mean cls].each do |pooling|
      alone = [ids[0..0, true], ids[1..1, 0..2]].map { model.embed(_1, pooling:) }

      assert_near SFloat.concatenate(alone), model.embed(ids, ids > 0, pooling:), 1e-5
      assert_in_delta 1, (alone.first**2).sum, 1e-5
    end
  end

  on_cpu "BERT reads the names of a model with a head, and TensorFlow's" do
    weights = random_weights(Bert, BERT)
    older = weights.transform_keys { "bert.#{_1.sub('Norm.weight', 'Norm.gamma').sub('Norm.bias', 'Norm.beta')}" }

    assert_equal(*[weights, older].map { Bert.new(BERT, _1).states(Int32[[2, 4, 3]]) })
  end

  on_each_device "GPT-2 gives the logits of its formulas" do
    weights = random_weights(GPT2, GPT, DFloat)

    assert_near by_formulas(weights, TEXTS.first), GPT2.new(GPT, weights).logits(Int32[*TEXTS])[0, false], 1e-10
  end

  on_each_device "GPT-2's cached steps give the logits of the whole text, from one recording" do
    model = GPT2.new(GPT, random_weights(GPT2, GPT))
    ids = Int32[*TEXTS]
    cache = model.new_cache(8, batch: 2)
    step = Curium.compile { |tokens, position| model.step(tokens, position, cache) }
    steps = [model.step(ids[true, 0..1], Int32[0, 1], cache)]
    counts = growth { (2..5).each { steps << step.call(ids[true, _1.._1].dup, Int32[_1]) } }

    assert_equal 1, counts[:recordings]
    steps.each.with_index(1) { |logits, place| assert_near model.logits(ids)[true, place, true], logits, 1e-4 }
  end

  on_each_device "each model computes in the type that it is given", signatures: false do
    { Bert => [BERT, :states, Int32[[2, 4, 3]]], GPT2 => [GPT, :logits, Int32[*TEXTS]],
      ResNet => [RESNET, :logits, images] }.each do |model, (config, method, input)|
      exact, *others = [DFloat, SFloat, HFloat, BFloat].map do |type|
        model.new(config, random_weights(model, config), type:).public_send(method, input)
      end

      assert_equal [SFloat, HFloat, BFloat], others.map(&:class)
      others.zip([1e-5, 0.01, 0.1]) { |result, share| assert_near exact, result, share * exact.abs.max }
    end
  end

  on_each_device "GPT-2's gradient is the slope of its loss", signatures: false do
    ids = Int32[*TEXTS]
    assert_slope(random_weights(GPT2, GPT, DFloat)) { GPT2.new(GPT, _1).loss(ids[true, ...-1], ids[true, 1..]) }
  end

  on_each_device "ResNet trains by its batch's statistics, and only then updates its own", signatures: false do
    weights = random_weights(ResNet, RESNET, DFloat)
    model = ResNet.new(RESNET, weights)
    statistics = weights.except(*model.parameters.keys)
    before = statistics.transform_values(&:dup)
    model.logits(images).evaluate

    assert_equal before, statistics
    assert_slope(model.parameters) do |given|
      NN.cross_entropy(model.with(given).logits(images, training: true), Int32[0, 2, 1, 0])
    end
    assert_equal weights.keys.grep(/running/), statistics.reject { |name, array| array == before[name] }.keys
  end

  on_cpu "a model refuses weights and settings that are not its own" do
    weights = random_weights(GPT2, GPT)

    assert_error(ModelError, /lack ln_f.bias/) { GPT2.new(GPT, weights.except("ln_f.bias")) }
    assert_error(ModelError, /shape \[40, 16\].*\[9, 16\]/) { GPT2.new(GPT.merge("n_positions" => 9), weights) }
    assert_error(ModelError, /model_type "gpt2"; only "bert"/) { Bert.new(GPT, weights) }
    assert_error(ModelError, /"resnet50"/) { ResNet.new(RESNET.merge("architecture" => "resnet50"), weights) }
  end

  private

  def images = @images ||= Curium::Random::Generator.new(seed: 2).normal(4, 3, 33, 33).evaluate

  def assert_near(expected, actual, distance)
    assert_equal expected.shape, actual.shape
    assert_operator (DFloat.cast(actual) - expected).abs.max(nan: true), :<=, distance
  end

  # Along one random direction through all of the weights.
  def assert_slope(weights, &loss)
    random = Curium::Random::Generator.new(seed: 3)
    way = weights.transform_values { random.normal(*_1.shape) }
    ahead, behind = [1e-8, -1e-8].map { |step| loss.call(weights.merge(way) { |_, at, by| at + (by * step) }) }
    slope = Curium.grad(&loss).call(weights).sum { |name, gradient| (gradient * way[name]).sum }

    assert_in_epsilon (ahead - behind) / 2e-8, slope, 1e-5
  end

  def by_formulas(weights, ids)
    affine = ->(name, x) { x.dot(weights["#{name}.weight"]) + weights["#{name}.bias"] }
    norm = ->(name, x) { (standardized(x) * weights["#{name}.weight"]) + weights["#{name}.bias"] }
    last = %w[h.0 h.1].reduce(weights["wte.weight"][ids, true] + weights["wpe.weight"][0...ids.size, true]) do |x, name|
      parts = affine["#{name}.attn.c_attn", norm["#{name}.ln_1", x]].split(3, axis: 1).map { _1.split(2, axis: 1) }
      x += affine["#{name}.attn.c_proj", DFloat.hstack(parts.transpose.map { one_head(*_1) })]
      x + affine["#{name}.mlp.c_proj", gelu(affine["#{name}.mlp.c_fc", norm["#{name}.ln_2", x]])]
    end
    norm["ln_f", last].dot(weights["wte.weight"].transpose)
  end

  def standardized(x)
    centred = x - x.mean(axis: 1, keepdims: true)
    centred / NMath.sqrt((centred**2).mean(axis: 1, keepdims: true) + 1e-5)
  end

  def gelu(x) = x / 2 * (1 + NMath.tanh((x + (0.044715 * (x**3))) * Math.sqrt(2 / Math::PI)))

  def one_head(queries, keys, values)
    shares = NMath.exp(queries.dot(keys.transpose) / Math.sqrt(8)).tril
    shares.dot(values) / shares.sum(axis: 1, keepdims: true)
  end
end
