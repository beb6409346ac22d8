# frozen_string_literal: true

require_relative "../test_helper"

# Maps of one shape over a common source share a pass. Each must have the bits that it has alone.
class SiblingMapsTest < CuriumTest
  on_each_device "an Adam update is one pass" do
    weights, mean, square, gradient = Array.new(4) { SFloat.new(301, 7).rand.evaluate }

    assert_one_pass do
      first = (mean * 0.9) + (gradient * 0.1)
      second = (square * 0.99) + (gradient * gradient * 0.01)
      [weights - (first / (NMath.sqrt(second) + 1e-8)), first, second]
    end
  end

  on_each_device "outputs may be of any types, over any layout", signatures: false do
    [[5, 3], [67, 130], [1031, 1030]].product([Int8, BFloat, DFloat]) do |shape, type|
      whole = type.new(shape).rand(100).evaluate
      [whole, whole[1.., 1..], whole.transpose].each do |x|
        assert_one_pass { [x + 1, x > 50, x.cast_to(SFloat) * 0.5, x.dup] }
      end
    end
  end

  on_each_device "a map that another reads elsewhere, a repeat and a stranger all get their values" do
    x = Int32[1, 2, 3]
    a = x * 2
    results = [a[[2, 0, 1]] + x, a, a, Int32[5, 6] + 1, a.reverse + a, a - a.sum(keepdims: true)]
    Curium.evaluate(*results)

    assert_equal [[7, 4, 7], [2, 4, 6], [2, 4, 6], [6, 7], [8, 8, 8], [-10, -8, -6]], results.map(&:to_a)
  end

  on_each_device "adding to a view is one pass, and the sum keeps its values", signatures: false do
    [[3...2000], [(0..).step(2)], [(4000..1).step(-1)]].product([Int8, SFloat]) do |index, type|
      array = type.new(9001).rand(50).evaluate
      term = type.new(array[*index].shape).rand(50).evaluate
      expected = (array[*index] + term).to_a
      sum = nil

      assert_equal 1, growth { array[*index] = sum = array[*index] + term }[:launches]
      assert_equal expected, array[*index].to_a
      array.fill(0)

      assert_equal expected, sum.to_a
    end
  end

  on_each_device "a write that reads its target in other places too sees the old elements" do
    array = Int32.new(6000).seq.evaluate
    doubled = array[1..100] * 2
    array[1..100] = doubled + doubled.reverse

    assert_equal [0, *[202] * 100, 101], array[0..101].to_a
  end

  on_each_device "a loop's variables are stored together, and their shared work is done once", signatures: false do
    start = SFloat.ones(2**19).evaluate
    results = nil
    report = Curium.profile { results = walk(start) { _1 } }

    assert_equal walk(start, &:evaluate).map(&:to_binary), results.map(&:to_binary)
    assert_equal 40, report.to_h[:kernels].sum { _1[:calls] * _1[:name].scan("exp(").size }
  end

  private

  def walk(price)
    total = price
    alive = price > 0
    NArray.srand(7)
    40.times do
      price = yield(price * NMath.exp(price.new_narray.rand(-0.1, 0.1)))
      total = yield(total + price)
      alive = yield(alive & (price < 1.5))
    end
    [total, alive, price]
  end

  def assert_one_pass
    alone = yield.map(&:to_binary)
    together = yield

    assert_equal 1, growth { Curium.evaluate(*together) }[:launches]
    assert_equal alone, together.map(&:to_binary)
  end
end
