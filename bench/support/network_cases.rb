# frozen_string_literal: true

require_relative "models"

# Each method takes a case's settings, and gives its weights' shapes, its configuration, its arguments, and the work.
module NetworkCases
  include Curium

  PLACE = 100

  module_function

  def token(type:, **)
    config = Models.gpt2_config
    model = GPT2.new(config, Models.weights(GPT2.shapes(config), type))
    cache = model.new_cache(256)
    [GPT2.shapes(config), config, [Int64[[17]], Int64[PLACE]], ->(ids, places) { model.step(ids, places, cache) }]
  end

  def embed(type:, size:, **)
    config = Models.minilm_config
    model = Bert.new(config, Models.weights(Bert.shapes(config), type))
    mask = ((Int64.new(*size).seq % size.last) < size.last - (Int64.new(size.first, 1).seq % 8)).evaluate
    [Bert.shapes(config), config, [Models.tokens(size, config["vocab_size"]), mask], model.method(:embed).to_proc]
  end

  def training(type:, size:, **)
    config = Models.gpt2_config
    weights = Models.weights(GPT2.shapes(config), SFloat)
    optimizer = NN::AdamW.new(weights, learning_rate: 1e-4)
    gradient = Curium.value_and_grad { |all, ids, targets| GPT2.new(config, all, type:).loss(ids, targets) }
    step = ->(ids, targets) { gradient.call(weights, ids, targets).tap { optimizer.step(_1.last) }.first }
    [GPT2.shapes(config), config, [0, 1].map { Models.tokens(size, config["vocab_size"], _1) }, step]
  end

  def resnet(type:, size:, backward:, **)
    config = Models.resnet_config
    weights = Models.weights(ResNet.shapes(config), type)
    model = ResNet.new(config, weights)
    arguments = [type.cast(Workloads.uniform(size, 99, -1, 1)).evaluate, Models.tokens(size.first(1), 1000)]
    work = backward ? resnet_gradient(model) : ->(images, _) { model.logits(images) }
    [ResNet.shapes(config), config, arguments, work]
  end

  def resnet_gradient(model)
    gradient = Curium.grad do |own, images, labels|
      NN.cross_entropy(model.with(own).logits(images, training: true), labels)
    end
    ->(*batch) { gradient.call(model.parameters, *batch).tap { Curium.evaluate(*_1.values) }["fc.weight"] }
  end

  def attention(type:, size:, backward:, causal:, **)
    arguments = Array.new(4) { type.cast(Workloads.uniform(size, _1, -1, 1)).evaluate }
    gradient = Curium.grad { |all, cotangent| NN.attention(*all, causal:).mulsum(cotangent, keepdims: true) }
    work = ->(*all, cotangent) { backward ? gradient.call(all, cotangent).first : NN.attention(*all, causal:) }
    [{}, {}, arguments, work]
  end
end
