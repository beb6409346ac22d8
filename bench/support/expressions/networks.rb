# frozen_string_literal: true

# From neural networks.
module Expressions
  define("layer_norm", input([32_768, 4096]), input(4096), input(4096)) do |x, gain, bias|
    centred = x - along(x, 1, :mean)
    (centred / NMath.sqrt(along(centred**2, 1, :mean) + 1e-5) * gain) + bias
  end
  define("gelu", input([32_768, 4096], -3..3, :bfloat16), input(4096, 0..1, :bfloat16)) do |x, bias|
    y = x + bias
    y * 0.5 * (NMath.tanh((y + (y * y * y * 0.044715)) * 0.7978845608) + 1)
  end
  define("cross_entropy", input([4096, 32_000], -5..5), input(4096, 0..4000, :int64)) do |x, labels|
    top = along(x, 1, :max)
    NMath.log(NMath.exp(x - top).sum(axis: 1)) + top[true, 0] - x.at(0...labels.size, labels)
  end
  define("adam", *[input(2**26)] * 4) do |weights, mean, square, gradient|
    mean = (mean * 0.9) + (gradient * 0.1)
    square = (square * 0.999) + (gradient * gradient * 0.001)
    [weights - (mean * 0.01 / (NMath.sqrt(square) + 1e-8)), mean, square]
  end
  define("rope", input([8192, 64, 128]), input([8192, 1, 64])) do |x, angles|
    a, b = x.split(2, axis: 2)
    cosine = NMath.cos(angles)
    sine = NMath.sin(angles)
    ((a * cosine) - (b * sine)).concatenate((a * sine) + (b * cosine), axis: 2)
  end
  define("linear_relu", *[[65_536, 512], [512, 2048], 2048].map { input(_1, -1..1, :bfloat16) }) do |x, weights, bias|
    (x.dot(weights) + bias).then { Curium.where(_1 > 0, _1, 0) }
  end
  define("attention", *[input([64, 2048, 64], 0..1, :bfloat16)] * 3) do |queries, keys, values|
    softmax(queries.dot(keys.transpose(0, 2, 1)) * 0.125).dot(values)
  end
  define("embedding", input([50_257, 768], -1..1, :float16), input(131_071, 0..50_000, :int64)) do |table, tokens|
    table[tokens, true] * 8
  end
  define("heads", *[input([64, 16, 12, 32])] * 2) { |a, b| a.transpose(0, 2, 1, 3).dot(b.transpose(0, 2, 3, 1)) }
end
