# frozen_string_literal: true

require_relative "../support/kernel_test_case"

class KernelTransformsTest < KernelTestCase
  kernel_test "a compiled function records kernels, with traced numbers, random numbers and writes" do
    counts = Int64.zeros(4)
    shifted = Curium.kernel { |x, by| (1..3).sum { x * by * _1 } }
    step = proc do |x, rate|
      total = x.sum
      Curium.parallel(4) { |i| counts[i] += x[i] * rate > total / 4 ? 1 : 0 }
      shifted.call(x + 1, rate) + Curium.kernel { _1 * rand }.call(x)
    end
    compiled = Curium.compile(&step)
    runs = [step, compiled].map do |function|
      NArray.srand(1)
      counts.fill(0)
      [Array.new(7) { function.call(DFloat[1, 2, 3, _1], 0.5 * _1).to_a }, counts.to_a]
    end

    assert_equal(*runs)
    assert_equal 2, growth { 2.times { compiled.call(DFloat[1, 2, 3, 4], 1.0) } }[:replays]
  end

  kernel_test "a graph holds a kernel that cannot fail, between others" do
    kernel = Curium.kernel { |x| x > 0 ? x : x * x }
    step = proc { |x| 4.times.reduce(x) { |value, _| kernel.call(value.dot(x) - 1) } }
    compiled = Curium.compile(&step)

    6.times do |turn|
      x = DFloat.new(4, 4).seq(-turn, 0.25) / 9

      assert_equal step.call(x).to_a, compiled.call(x).to_a
    end
  end

  kernel_test "a long Array of traced Floats is a table, as a plain one is" do
    scaled = proc { |x, factors| Curium.kernel { _1 * factors[1] }.call(x) }
    arguments = [SFloat[1.1, 2.3], Array.new(200) { _1 * 0.1 }]

    assert_array DFloat, scaled.call(*arguments).to_a, Curium.compile(&scaled).call(*arguments)
  end

  kernel_test "a replay sees what a kernel captures change" do
    scale = 2.0
    kernel = Curium.kernel { _1 * scale }
    compiled = Curium.compile { kernel.call(_1) }
    4.times { compiled.call(DFloat[1]) }
    scale += 1

    assert_equal [scale], compiled.call(DFloat[1]).to_a
  end

  kernel_test "a replay's bad index raises at the next wait" do
    table = DFloat[1, 2]
    compiled = Curium.compile { |at| Curium.kernel { table[_1] }.call(at) * 2 }
    5.times { assert_equal [4], compiled.call(Int32[1]).to_a }

    assert_error(IndexError, /index 2 is outside axis 0 of `table`/) { compiled.call(Int32[2]).to_a }
    assert_equal [2], compiled.call(Int32[0]).to_a
  end

  kernel_test "a gradient goes through branches, several results, local Arrays and captured arrays" do
    loss = proc do |(x, weights)|
      scale = weights.sum
      first, second = Curium.kernel do |value, at|
        parts = [value * value, Math.sin(value), 1.0]
        parts[at % 3] *= weights[at % 2]
        [value > 0 ? Math.sqrt(value) * scale : parts.sum, at.zero? ? value : [value, 6 / at].max * weights[0]]
      end.call(x, Int32.new(5).seq)
      (first * second).sum
    end
    point = [DFloat[-1.5, 0.7, -0.2, 2.5, -3], DFloat[0.3, -1.2]]

    Curium.grad(&loss).call(point).each_with_index do |gradient, which|
      assert_close Array.new(gradient.size) { slope(loss, point, which, _1) }, gradient.to_a, 1e-6, floor: 1
    end
  end

  kernel_test "it can be differentiated twice, and compiled" do
    cube = Curium.kernel { _1 > 0 ? _1**3 : -_1 }
    first = Curium.grad { cube.call(_1).sum }
    compiled = Curium.compile { |x| Curium.grad { first.call(_1).sum }.call(x) }

    3.times { assert_close [12, 0], compiled.call(DFloat[2, -1]).to_a, 1e-14 }
  end

  kernel_test "a loop and a parallel block have no derivative" do
    looping = Curium.kernel { |x| 3.times { x *= x } && x }
    out = DFloat.zeros(1)

    assert_error(GradientError, /transforms_test.rb:#{__LINE__ - 3}\], which has a loop/) do
      Curium.grad { looping.call(_1).sum }.call(DFloat[2])
    end
    writing = Curium.grad { |x| Curium.parallel(1) { out[0] = x[0] } || out.sum }
    assert_error(GradientError, /parallel/) { writing.call(DFloat[2]) }
    assert_equal [256], Curium.grad { (_1 * looping.call(DFloat[2])).sum }.call(DFloat[1]).to_a
  end

  private

  def slope(loss, point, which, at)
    up, down = [1e-6, -1e-6].map { |step| loss.call(point.map(&:dup).tap { _1[which][at] += step }) }
    (up - down) / 2e-6
  end
end
