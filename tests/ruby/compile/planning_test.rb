# frozen_string_literal: true

require_relative "../support/compile_test_case"

class CompiledPlanningTest < CompileTestCase
  def launches_of(*arguments, &) = replay_growth(Curium.compile(&), *arguments)[:launches]

  on_each_device "dead results are dropped" do
    launches = launches_of(sample(1, 8, 8)) { |m| [m.dot(m).evaluate, m.sort.evaluate, (m * 3).evaluate] && (m + 1) }

    assert_equal 1, launches
  end

  on_each_device "statements fuse, although they are evaluated or write in place" do
    first, second, weights = Array.new(3) { SFloat.ones(300, 300).evaluate }
    launches = launches_of(sample(1, 300, 300)) do |gradient|
      first.store((0.9 * first) + (0.1 * gradient))
      second.store((0.99 * second) + (gradient * gradient).evaluate)
      weights.inplace - (first / (second + 1))
      nil
    end

    assert_equal 1, launches
  end

  on_each_device "small kernels that do not depend on each other are merged" do
    shapes = Curium.device.cpu? ? [[6, 4], [24], [2, 12]] : [[6, 4], [7], [3, 100]]

    assert_equal(1, launches_of(shapes.map { sample(1, *_1) }) { |all| all.each { _1.inplace * 2 } && nil })
  end

  on_each_device "a replay needs no more memory than the block's live data, and never waits" do
    x = sample(1, 1100, 1100).evaluate
    function = Curium.compile { |m| 6.times.reduce(m) { |last, _| last.cumsum(axis: 1) * 0.001 } }
    held = growth { function.call(x).free }[:live_bytes]

    assert_operator held, :<, 1.05 * x.byte_size # beside the result
    assert_equal [x.byte_size, 0], replay_growth(function, x).values_at(:allocated_bytes, :waits)
  end

  on_each_device "arguments that move, and large ones that stay, give the same bits", signatures: false do
    large = Array.new(3) { sample(_1, 1100, 1000).evaluate }
    arguments = ->(n) { [large[n < 20 ? 0 : n % 3], sample(n, 1000), *Array.new(30) { sample(_1 + (n / 9), 2) }] }
    assert_replays(arguments, calls: 26) do |table, vector, *small|
      sums = small.sum.cumsum.sort.cumsum.sort
      [(table * sums[0]).dot(vector).sort.cumsum.sort.cumsum[0..2].dup, sums]
    end
  end

  on_each_device "branches that run side by side give the same bits", signatures: false do
    assert_replays(->(n) { [sample(n, 40, 40), sample(n + 9, 20_000)] }) do |m, v|
      chains = Array.new(3) { |turn| 6.times.reduce(m + turn) { |last, _| NMath.tanh(last.dot(m)) } }
      sums = 6.times.reduce(v) { |last, _| last - (last * last).mean }
      [chains.sum[0, true] + sums[0...40], chains.first.sort]
    end
  end

  on_each_device "each of thousands of calls that are queued gets its own arguments", signatures: false do
    totals = Int64.zeros(3).evaluate
    rows = Array.new(7) { Int64[_1, 1, 2].evaluate }
    function = Curium.compile { |row, weight| totals.store(totals + (row * weight.floor).cumsum.reverse.cumsum) }
    5000.times { function.call(rows[_1 % 7], _1.to_f) }
    first = (0...5000).sum { _1 * (_1 % 7) }
    weights = (0...5000).sum

    assert_equal [first + (3 * weights), (2 * first) + (4 * weights), (3 * first) + (4 * weights)], totals.to_a
  end

  on_each_device "a profile lists a replay's kernels under their lines", signatures: false do
    line = __LINE__ + 2
    function = Curium.compile do |m|
      product = m.dot(m)
      NMath.exp(product)
    end
    x = sample(1, 8, 8).evaluate
    5.times { function.call(x) }
    kernels = Curium.profile { function.call(x) }.to_h[:kernels]

    assert_equal [line, line + 1].map { "planning_test.rb:#{_1}" }, kernels.map { File.basename(_1[:location]) }.sort
  end
end
