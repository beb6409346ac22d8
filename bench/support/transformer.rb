# frozen_string_literal: true

require "curium"

# A transformer with random weights, written as formulas. It keeps the keys and values of the tokens that it has seen.
class Transformer
  include Curium

  def initialize(layers:, width:, heads:, words:)
    @heads = heads
    @words = weights(words, width)
    @layers = Array.new(layers) do
      { into: weights(width, 3 * width), out: weights(width, width), up: weights(width, 4 * width),
        down: weights(4 * width, width), bias: weights(4 * width), gain: weights(width) }
    end
    forget
  end

  def forget = @caches = @layers.map { [] }

  # @return [Integer] the likeliest word after these
  def next_word(tokens)
    state = @layers.zip(@caches).reduce(@words[tokens, true]) do |x, (layer, cache)|
      x += attention(normalized(x, layer).dot(layer[:into]), cache).dot(layer[:out])
      x + gelu(normalized(x, layer).dot(layer[:up]) + layer[:bias]).dot(layer[:down])
    end
    @words.dot(state[-1, true]).max_index
  end

  private

  # They come from the host, so that making them runs no kernel.
  def weights(*shape)
    pattern = Array.new(1009) { Math.sin(_1 * _1) * 0.05 }.pack("f*")
    SFloat.from_binary(pattern * ((shape.reduce(:*) / 1009) + 1), shape)
  end

  def normalized(rows, layer)
    centred = rows - rows.mean(axis: 1, keepdims: true)
    centred / NMath.sqrt((centred**2).mean(axis: 1, keepdims: true) + 1e-5) * layer[:gain]
  end

  def gelu(values) = values * 0.5 * (NMath.erf(values * 0.7071) + 1)

  def attention(projected, cache)
    count = projected.shape.first
    queries, *news = projected.split(3, axis: 1).map { _1.reshape(count, @heads, true).transpose(1, 0, 2) }
    keys, values = cache.replace(cache.empty? ? news : cache.zip(news).map { |old, new| old.concatenate(new, axis: 1) })
    scores = queries.dot(keys.transpose(0, 2, 1)) * 0.125
    shares = NMath.exp(scores - scores.max(axis: 2, keepdims: true))
    (shares / shares.sum(axis: 2, keepdims: true)).dot(values).transpose(1, 0, 2).reshape(count, true)
  end
end
