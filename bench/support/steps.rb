# frozen_string_literal: true

require_relative "workloads"

# Steps of real loops, as a user would write them. peers/steps.py has the same, line for line.
module Steps
  # A 64-128-10 network with its gradients by hand, trained by Adam.
  class Network
    include Curium

    def initialize
      shapes = [[64, 128], [128], [128, 10], [10]]
      @weights = shapes.map.with_index { |shape, salt| Workloads.uniform(shape, salt, -0.1, 0.1) }
      @moments = @weights.map { |weight| Array.new(2) { weight.new_zeros.evaluate } }
      @count = SFloat.zeros(1).evaluate
    end

    def arguments
      [Workloads.uniform([64, 64], 5), SFloat.cast((Int32.new(64, 1).seq % 10).eq(Int32.new(10).seq)).evaluate]
    end

    # @return [NArray] the loss
    def step(inputs, targets)
      first, first_bias, second, second_bias = @weights
      hidden = SFloat.maximum(inputs.dot(first) + first_bias, 0)
      shares = softmax(hidden.dot(second) + second_bias)
      errors = (shares - targets) / 64
      inner = errors.dot(second.transpose) * (hidden > 0)
      update(inputs.transpose.dot(inner), inner.sum(axis: 0), hidden.transpose.dot(errors), errors.sum(axis: 0))
      -(NMath.log(shares) * targets).sum(keepdims: true) / 64
    end

    private

    def softmax(scores)
      shares = NMath.exp(scores - scores.max(axis: 1, keepdims: true))
      shares / shares.sum(axis: 1, keepdims: true)
    end

    def update(*gradients)
      @count.store(@count + 1)
      early, late = [0.9, 0.999].map { 1 - (_1**@count) }
      @weights.zip(@moments, gradients) do |weight, (mean, square), gradient|
        mean.store((mean * 0.9) + (gradient * 0.1))
        square.store((square * 0.999) + (gradient * gradient * 0.001))
        weight.store(weight - (mean / early * 0.001 / (NMath.sqrt(square / late) + 1e-8)))
      end
    end
  end

  # GPT-2 with random weights in half precision, and a cache of a fixed size.
  class Decoder
    include Curium

    HEAD = 64
    PLACES = 256

    def initialize(layers:, width:, words:)
      @width = width
      @salt = 0
      @words = weights(words, width)
      @places = weights(PLACES, width)
      @layers = Array.new(layers) do
        { norms: Array.new(2) { [weights(width) + 1, weights(width)] }, into: linear(width, 3 * width),
          out: linear(width, width), up: linear(width, 4 * width), down: linear(4 * width, width),
          caches: Array.new(2) { weights(width / HEAD, PLACES, HEAD) } }
      end
      @norm = [weights(width) + 1, weights(width)]
    end

    def arguments = [Int64[17], Int64[100]]

    # @return [NArray] the score of each next word
    def step(word, place)
      is_later = Int64.new(PLACES).seq > place
      state = @layers.reduce(@words[word, true] + @places[place, true]) do |x, layer|
        projected = affine(normalized(x, layer[:norms][0]), layer[:into])
        x += affine(attention(projected, layer[:caches], place, is_later), layer[:out])
        x + affine(gelu(affine(normalized(x, layer[:norms][1]), layer[:up])), layer[:down])
      end
      normalized(state, @norm).dot(@words.transpose)
    end

    private

    def weights(*shape) = HFloat.cast(Workloads.uniform(shape, @salt += 1, -0.04, 0.04)).evaluate

    def linear(inputs, outputs) = [weights(inputs, outputs), weights(outputs)]

    def affine(rows, (matrix, bias)) = rows.dot(matrix) + bias

    def normalized(rows, (gain, bias))
      centred = SFloat.cast(rows).then { _1 - _1.mean(axis: 1, keepdims: true) }
      (HFloat.cast(centred / NMath.sqrt((centred * centred).mean(axis: 1, keepdims: true) + 1e-5)) * gain) + bias
    end

    def gelu(values) = values * 0.5 * (NMath.tanh((values + (values * values * values * 0.044715)) * 0.7978846) + 1)

    def attention(projected, caches, place, is_later)
      query, *news = Array.new(3) { projected[true, (_1 * @width)...((_1 + 1) * @width)].reshape(true, 1, HEAD) }
      caches.zip(news) { |cache, new| cache[true, place, true] = new }
      scores = Curium.where(is_later, -1e4, SFloat.cast(query.dot(caches.first.transpose(0, 2, 1))) * 0.125)
      shares = NMath.exp(scores - scores.max(axis: 2, keepdims: true))
      HFloat.cast(shares / shares.sum(axis: 2, keepdims: true)).dot(caches.last).reshape(1, @width)
    end
  end
end
