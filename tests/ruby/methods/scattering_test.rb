# frozen_string_literal: true

require_relative "../test_helper"

class ScatteringTest < CuriumTest
  on_each_device "scatter_max and scatter_min keep the extreme of every type", signatures: false do
    REALS.product([7, 90_000]) do |type, size|
      keys = Int32.new(3000).rand(5)
      values = type.new(3000).rand(100)
      groups = keys.to_a.zip(values.to_a).group_by(&:first).sort.map { |_, pairs| pairs.map(&:last) }

      assert_array type, [*groups.map(&:max), 50], type.new(size).fill(50).scatter_max(keys, values)[0..5]
      assert_array type, [*groups.map(&:min), 50], type.new(size).fill(50).scatter_min(keys, values)[0..5]
    end
  end

  on_each_device "they skip NaN, order the zeros, and go by value" do
    extremes = DFloat[NAN, 1, -0.0, NAN].scatter_max([0, 0, 1, 2, 2, 3], DFloat[-3, NAN, NAN, 0, -0.0, NAN])

    assert_array DFloat, [-3, 1, 0, NAN], extremes
    assert_equal 0, extremes[0..2].signbit[2]
    assert_array UInt8, [5, 9], UInt8[5, 5].scatter_max([0, 1, 1], Int32[-1, 9, -200])
    assert_array UInt8, [5, 5], UInt8[5, 5].scatter_min([0, 0], 300)
    assert_array Int32, [[1, 0], [0, 0]], Int32[[4, 0], [0, 0]].scatter_min([0, 0], true, Int32[[2, 3], [1, 7]])
  end

  on_each_device "they refuse types with no order", signatures: false do
    assert_error(TypeError, /scatter_max is not defined for DComplex/) { DComplex[1].scatter_max([0], 1) }
  end

  on_each_device "scattered sums are within an ulp or two of exact, at any scale", signatures: false do
    [1, 40, 100_000].product([-1060, -300, 0, 900]) do |size, scale|
      keys = Int32.new(5000).rand([size, 40].min)
      values = NMath.ldexp(DFloat.new(5000).rand(-1, 1), (keys * 2) + scale + Int32.new(5000).rand(8))
      exact = keys.to_a.zip(values.to_a).group_by(&:first).sort.map { |_, pairs| pairs.sum { _1.last.to_r }.to_f }

      assert_close exact, DFloat.zeros(size).scatter_add(keys, values)[0...exact.size].to_a, 2**-51
    end
  end

  on_each_device "each sum has its own infinities, NaN and zeros" do
    keys = [0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 6, 7]
    values = DFloat[INFINITY, 1, INFINITY, -INFINITY, NAN, 1, -INFINITY, -0.0, 0, 1, -1e16, 2]
    sums = DFloat[0, 0, 0, 1, -0.0, -0.0, 1e16, INFINITY, -0.0].scatter_add(keys, values)

    assert_array DFloat, [INFINITY, NAN, NAN, -INFINITY, 0, 0, 1, INFINITY, 0], sums
    assert_array Bit, [1, 0, 1], sums[[4, 5, 8]].signbit
  end

  on_each_device "millions of addends keep each sum's own scale, infinities and zeros", signatures: false do
    keys = Int32.new(2**22).seq % 4
    [[0.5, -0.25, 3, 0], [2.0**-90, 1, 2.0**90, 0], [0.1, 1e-9, INFINITY, 0]].product([0.0, -0.0]) do |values, zero|
      sums = DFloat[1e-300, 0, 0, zero, zero].scatter_add(keys, DFloat.cast(values)[keys])

      assert_array DFloat, [*values.map { _1 * (2**20) }, 0], sums
      assert_equal [0, zero.to_s == "-0.0" ? 1 : 0], sums[3..].signbit.to_a
    end
  end

  on_each_device "skewed keys take few passes, and their sums repeat", signatures: false do
    keys = ((DFloat.new(2**20).rand**8) * 1000).cast_to(Int32).evaluate
    weights = DFloat.new(2**20).rand_norm.evaluate
    sums = nil

    assert_operator growth { sums = keys.bincount(weights).evaluate }[:launches], :<=, 16
    assert_equal sums.to_binary, keys.bincount(weights).to_binary
    assert_close [weights[keys.eq(0)].kahan_sum], [sums[0]], 1e-12
  end
end
