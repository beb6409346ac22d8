# frozen_string_literal: true

require_relative "../test_helper"

# A GPU makes one pass for reductions of one shape over a common source. Each must have the bits that it has alone.
class SiblingReductionsTest < CuriumTest
  SHAPES = [[7, 5], [5000, 3], [300, 1027], [3, 200_001], [20_000, 256]].freeze

  on_gpu "reductions that are evaluated together share a pass, along any axis" do
    SHAPES.product([0, 1, nil]) do |shape, axis|
      x = SFloat.new(shape).rand(-1, 1).evaluate
      options = { axis:, keepdims: true }

      assert_passes(1) { [x.sum(**options), (x * x).mean(**options), x.argmax(**options)] }
    end
  end

  on_gpu "a reduction beneath a large join is no sibling of one above it" do
    x = Int32.new(1024, 1100).rand(9).evaluate
    inner = x.max(axis: 0)
    outer = Int32.vstack([x[0...512, true] + inner, x[512.., true]]).max(axis: 0)
    Curium.evaluate(outer, inner)

    assert_equal Int32.maximum(x[0...512, true].max(axis: 0) + inner, x[512.., true].max(axis: 0)), outer
  end

  on_gpu "siblings may be of any type" do
    [Int8, HFloat, DFloat].product([0, 1]) do |type, axis|
      x = type.new(301, 1030).rand(100).evaluate[1.., 1..]

      assert_passes(1) { [x.max(axis:), x.sum(axis:)] }
      assert_passes(1) { [(x > 50).count_true(axis:), x.sum(axis:)] }
    end
  end

  on_gpu "a sum of a narrow slice is cut otherwise than one of a new array, so each has its own pass" do
    x = SFloat.new(5000, 31).rand.evaluate[true, 1..]

    assert_passes(2) { [x.sum(axis: 0), (x * x).sum(axis: 0)] }
    assert_passes(1) { [x.sum(axis: 0), (x > 0.5).count_true(axis: 0)] }
  end

  on_gpu "siblings beneath one consumer share a pass" do
    x = DFloat.new(900, 40).rand.evaluate

    assert_passes(2) { |each| [each.call((x * x).mean(axis: 0)) - (each.call(x.mean(axis: 0))**2)] }
    assert_passes(2) { |each| [x / (each.call(x.max(axis: 0)) - each.call(x.min(axis: 0)))] }
  end

  on_gpu "the least and the greatest of a whole array are found in one pass" do
    x = SFloat.new(100_000).seq(-5).evaluate
    extremes = nil

    assert_equal 1, growth { extremes = x.minmax }[:launches]
    assert_equal [-5, 99_994], extremes
  end

  on_each_device "reductions that differ in shape, source or order of summation have a pass each" do
    x, y = Array.new(2) { SFloat.new(64, 64).rand.evaluate }

    assert_passes(2) { [x.sum(axis: 0), x.sum(axis: 1)] }
    assert_passes(2) { [x.sum(axis: 0), y.sum(axis: 0)] }
    assert_passes(2) { [x.sum(axis: 0), DFloat.cast(x).sum(axis: 0)] }
  end

  on_gpu "more siblings than a kernel has room for take several passes" do
    x = SFloat.new(500, 30).rand.evaluate

    assert_passes(3) { Array.new(9) { (x * _1).sum(axis: 0) } }
  end

  on_each_device "evaluate takes an array twice, arrays on any device, or none, and nothing else" do
    total = DFloat[[1, 2], [3, 4]].sum(axis: 0)
    elsewhere = Curium.with_device("cpu") { DFloat[1, 2] + 1 }

    assert_equal [[4, 6], [2, 3], [4, 6]], Curium.evaluate(total, elsewhere, total).map(&:to_a)
    assert_empty Curium.evaluate
    assert_error(TypeError, "evaluate: expected arrays, not Float") { Curium.evaluate(total, 1.5) }
  end

  private

  # The block builds the arrays, and calls its argument on each reduction beneath them.
  def assert_passes(count)
    alone = yield(:evaluate.to_proc).map(&:to_binary)
    together = nil

    assert_equal count, growth { together = Curium.evaluate(*yield(:itself.to_proc)) }[:launches]
    assert_equal alone, together.map(&:to_binary)
  end
end
