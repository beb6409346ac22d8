# frozen_string_literal: true

require_relative "../test_helper"

# A GPU computes some reductions inside another kernel. That must give the bits that storing each would.
class NestedReductionsTest < CuriumTest
  # Each calls its block on every reduction.
  ROW_WISE = {
    softmax: lambda do |x, &each|
      weights = NMath.exp(x - each.call(x.max(axis: -1, keepdims: true)))
      weights / each.call(weights.sum(axis: -1, keepdims: true))
    end,
    layer_norm: lambda do |x, &each|
      centred = x - each.call(x.mean(axis: -1, keepdims: true))
      centred / NMath.sqrt(each.call((centred**2).mean(axis: -1, keepdims: true)) + 1e-3)
    end,
    variance: ->(x, &each) { ((x - each.call(x.mean(axis: -1, keepdims: true)))**2).sum(axis: -1) },
    siblings: ->(x, &each) { each.call(x.sum(axis: -1)) * each.call(x.argmax(axis: -1)) / each.call(x.min(axis: -1)) }
  }.freeze

  ROW_WISE.each do |name, formula|
    on_gpu "#{name} is one kernel for rows of any length" do
      [[1, 8], [1, 37], [700, 3], [33, 100], [9, 1001], [5, 2052], [2, 3, 4096], [600, 16_387]].each do |shape|
        assert_nests(1, SFloat.new(shape).rand(1, 2).evaluate, &formula)
      end
    end
  end

  on_gpu "rows may be of any type, and of a view" do
    matrix = DFloat.new(40, 602).rand.evaluate
    views = [matrix[1.., 1..], matrix[:reverse, (0..).step(2)], matrix.cast_to(HFloat).evaluate]
    views.each { assert_nests(1, _1, &ROW_WISE[:layer_norm]) }
    assert_nests(1, (matrix * 1i).evaluate, &ROW_WISE[:variance])
    assert_nests(1, Int8.new(9, 256).rand(100).evaluate) { |x, &each| x.eq(each.call(x.max(axis: 1, keepdims: true))) }
  end

  on_gpu "a short reduction of a broadcast is computed where it is reduced again" do
    [3, 16, 27, 32, 100].each do |features|
      centres = SFloat.new(21, features).rand.evaluate
      assert_nests(1, SFloat.new(300, features).rand.evaluate) do |points, &each|
        each.call(((points[true, :new, true] - centres)**2).sum(axis: 2)).min(axis: features == 3 ? 0 : 1)
      end
    end
  end

  on_gpu "a search among a few candidates gives the same positions for many rows" do
    centres = SFloat.new(67, 5).rand.round.evaluate
    assert_nests(1, SFloat.new(70_001, 5).rand.evaluate) do |points, &each|
      each.call(((points[true, :new, true] - centres)**2).sum(axis: 2)).argmin(axis: 1)
    end
  end

  on_each_device "a reduction that cannot share the rows is stored first" do
    square = DFloat.new(64, 64).rand.evaluate

    assert_nests(2, square) { |x, &each| x - each.call(x.sum(axis: 1)) }
    assert_nests(2, square) { |x, &each| x - each.call(x.sum(axis: 0)) }
    assert_nests(2, square) { |x, &each| x.reshape(2, 2048) * each.call(x[0..1, 0..3].sum(axis: 1, keepdims: true)) }
    assert_nests(2, DFloat.new(2, 1 << 17).rand.evaluate) { |x, &each| x / each.call(x.sum(axis: 1, keepdims: true)) }
  end

  on_gpu "a reduction that was computed inside another kernel keeps its value" do
    x = DFloat[[1, 3], [2, 6]]
    totals = x.sum(axis: 1, keepdims: true)
    shares = (x / totals).evaluate
    x.inplace / totals

    assert_equal [[[0.25, 0.75]] * 2, [[4], [8]], shares.to_a], [shares, totals, x].map(&:to_a)
  end

  private

  def assert_nests(launches, input, &formula)
    stored = formula.call(input, &:evaluate).to_binary
    nested = nil

    assert_equal launches, growth { nested = formula.call(input, &:itself).evaluate }[:launches], input.shape.inspect
    assert_equal stored, nested.to_binary, input.shape.inspect
  end
end
