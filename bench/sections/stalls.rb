# frozen_string_literal: true

# Each figure comes from a new process with an empty kernel cache, once the device has started and cuBLAS is loaded.

require_relative "../../examples/support/k_means"
require_relative "../support/transformer"

SMALL_CALLS = {
  "formula" => ->(x) { Curium::NMath.exp(-x * x) / (x + 1) }, "var" => ->(x) { x.var(axis: 0) },
  "softmax" => ->(x) { Curium::NMath.exp(x).then { _1 / _1.sum(axis: 1, keepdims: true) } },
  "cumsum" => ->(x) { x.cumsum }, "sort" => ->(x) { x.sort(axis: 1) }, "median" => ->(x) { x.median },
  "mask" => ->(x) { x[x > 0.5].dup }, "bincount" => ->(x) { Curium::Int32.cast(x * 9).flatten.bincount(x.flatten) },
  "complex" => ->(x) { Curium::NMath.asin(x * 1i) },
  "integer_dot" => ->(x) { Curium::Int16.cast(x).then { _1.dot(_1) } }
}.freeze

def cold
  Isolated.call do
    Isolated.with_empty_cache do
      Curium::SFloat[[1, 2], [3, 4]].then { _1.dot(_1).to_a }
      yield
    end
  end
end

# @return [Array(Float, Float)] the seconds of the first call, and the median of later ones
def first_and_warm(&)
  first = Clock.seconds(&)
  yield
  sleep 3
  [first, Clock.times(runs: 5, &).median]
end

# The longest that a small sum takes while another thread runs the block. Ruby's time slices are kept out of it by
# sleeping between sums.
def slowest_sum_beside(&)
  small = Curium::SFloat[1, 2, 3].tap(&:sum)
  other = Thread.new(&)
  slowest = 0
  while other.alive?
    started = Clock.now
    sleep 0.001
    small.sum
    slowest = [slowest, Clock.now - started].max
  end
  other.join && slowest
end

def milliseconds(times) = times.transform_values { _1 * 1e3 }

side = Settings.scaled(1000, 30)
firsts = cold do
  x = Curium::SFloat.new(side, side).rand.evaluate
  SMALL_CALLS.transform_values { |call| Clock.seconds { call.call(x) } }
end
table = Report.table("Milliseconds for the first call on #{side}×#{side} elements", "Call", "First")
milliseconds(firsts).each { table.add(*_1) }
Report.bar("each first call", milliseconds(firsts), " ms", at_most: 20)

layers, words = Settings.small? ? [2, 100] : [6, 30_522]
programs = {
  "k_means" => cold do
    rows = Array.new(1797) { |row| Array.new(64) { (((row % 13) * (_1 + 3)) + (row * row % 7)) % 17 } }
    points = Curium::DFloat.cast(rows)
    first_and_warm { KMeans.new(points, 10).then { |model| (1..).find { !model.step } && model.inertia } }
  end,
  "transformer" => cold do
    model = Transformer.new(layers:, width: 384, heads: 12, words:)
    first_and_warm { model.forget && model.next_word(Array(1..16)) }
  end
}
table = Report.table("Milliseconds for a whole program", "Program", "First", "Warm")
programs.each { |name, times| table.add(name, *times.map { _1 * 1e3 }) }
Report.bar("each first run over a warm one", programs.transform_values { _1.reduce(:-) }, " s", at_most: 0.3)

tokens = cold do
  model = Transformer.new(layers: 2 * layers, width: Settings.small? ? 24 : 768, heads: 12, words:)
  word = 1
  Array.new(Settings.scaled(128, 8)) { Clock.seconds { word = model.next_word([word]) } * 1e3 }
end
median = Clock::Times.new(tokens).median
Report.table("Milliseconds for a token, with a growing cache", "", "First", "Median", "Slowest later")
      .add("decoding", tokens.first, median, tokens.drop(1).max)
Report.bar("the slowest token after the first, over the median", tokens.drop(1).max / median, "×", at_most: 5)

beside = {
  "compiling" => cold do
    large = Curium::DFloat.zeros(1 << 20).evaluate
    slowest_sum_beside do
      %i[sin tan asinh erf].each { |name| 2.times { Curium::NMath.public_send(name, large).evaluate } }
    end
  end,
  "uploading" => cold do
    bytes = "\1" * Settings.scaled(1 << 29, 1 << 20)
    slowest_sum_beside { 3.times { Curium::UInt8.from_binary(bytes) } }
  end
}
table = Report.table("Milliseconds for the slowest small sum, with a sleep of 1", "Another thread is", "Slowest")
milliseconds(beside).each { table.add(*_1) }
Report.bar("a small sum beside another thread", milliseconds(beside), " ms", at_most: 20)
