# frozen_string_literal: true

require_relative "../support/gradient_test_case"

class GradientFunctionsTest < GradientTestCase
  Layer = Struct.new(:weights, :bias)

  def gradient_of(*arguments, &) = Curium.grad(&).call(*arguments)

  on_each_device "a gradient has the structure, the shapes and the types of the first argument" do
    parameters = { layers: [Layer.new(SFloat[[1, 2]], HFloat[3])], unused: DFloat[5], rate: 2.0 }
    function = Curium.value_and_grad do |all, input, scale: 1|
      layer = all[:layers].first
      [(layer.weights.dot(input) + layer.bias).sum * all[:rate] * scale, { most: layer.weights.max }]
    end
    value, gradient = function.call(parameters, SFloat[10, 20], scale: 2)

    assert_equal [212.0, { most: 2.0 }], value
    assert_instance_of Float, value.first
    assert_array SFloat, [[40, 80]], gradient[:layers].first.weights
    assert_array HFloat, [4], gradient[:layers].first.bias
    assert_equal [[0], 106.0], [gradient[:unused].to_a, gradient[:rate]]
  end

  on_each_device "numbers keep their derivatives, and can be compared" do
    assert_derivatives(spread(3, within: 1.0..2.0)) do |x|
      total = x.sum
      [x - x.mean, total**0.5, 2**x[0], total > 1 && x[0] < total ? -total : total, total.floor, x[2].clamp(0, 9),
       total % 1, x[2].clamp(..1.2), total.round(1), *2.5.divmod(x[0])]
    end
  end

  on_each_device "gradients nest, and keep their variables apart" do
    cube = ->(x) { x**3 }
    third = 3.times.reduce(cube) { |function, _| Curium.grad(&function) }

    assert_in_delta 6, third.call(2.0)
    assert_in_delta 1, gradient_of(1.0) { |x| x * gradient_of(1.0) { |y| x + y } }
    assert_in_delta 4, gradient_of(2.0) { |x| x * gradient_of(1.0) { |y| x * y } }
  end

  on_each_device "a later write or free does not change what a derivative uses" do
    factors = DFloat[2, 3]
    gradient = gradient_of(DFloat[1, 1]) do |x|
      product = Curium.scope { NMath.exp(x - 1) * factors }
      factors.fill(0)
      x.free
      product.sum
    end

    assert_array DFloat, [2, 3], gradient
  end

  on_each_device "equal extremes share, and a branch that is not taken gives no NaN" do
    assert_array DFloat, [0.5, 0, 0.5], gradient_of(DFloat[2, 1, 2], &:max)
    assert_array DFloat, [0, 0.5, 1], gradient_of(DFloat[-1, 0, 1]) { DFloat.maximum(_1, 0).sum }
    assert_array DFloat, [0, 0, 0.25], gradient_of(DFloat[-1, 0, 4]) { Curium.where(_1 > 0, NMath.sqrt(_1), 0).sum }
    assert_array DFloat, [0, 0], gradient_of(DFloat[0, 0]) { Linalg.norm(_1) + Linalg.norm(_1, 3) + _1.stddev }
  end

  on_each_device "stop_gradient and custom_gradient" do
    rounded = Curium.custom_gradient { |x, y, gain| [FFT.irfft(FFT.rfft(x)).round * y, ->(g) { [g * gain, g * 0] }] }

    assert_array DFloat, [1, 2], gradient_of(DFloat[1, 2]) { (_1 * Curium.stop_gradient(_1)).sum }
    assert_array DFloat, [12, 24], gradient_of(DFloat[1.2, 2.2]) { (rounded.call(_1 * 2, DFloat[1, 1], 1.5)**2).sum }
    assert_array DFloat, [1, 2], rounded.call(DFloat[1.2, 2.2], DFloat[1, 1], 3)
    assert_error(GradientError, /higher order/) do
      gradient_of(DFloat[1, 2]) { |x| gradient_of(x) { rounded.call(_1, _1, 1).sum }.sum }
    end
  end

  on_each_device "stop_gradient reaches into a sparse matrix, and refuses other holders", signatures: false do
    holder = Class.new { attr_accessor :weights }

    assert_in_delta 3, gradient_of(1.0) { Curium.stop_gradient(Sparse.eye(2) * _1).dot(DFloat[1, 2]).sum * _1 }
    assert_equal [nil, "a", 1..2], Curium.stop_gradient([nil, "a", 1..2])
    @unrelated = array = DFloat[1]
    assert_kind_of Proc, Curium.stop_gradient({ activation: -> { _1 } })[:activation]
    [holder.new.tap { _1.weights = { array => 1 } }, Set[array], [array].each].each do |other|
      assert_error(TypeError, /may hold arrays/) { Curium.stop_gradient(other) }
    end
  end

  on_each_device "a Struct whose instance variable leads to an array is refused", signatures: false do
    model = Struct.new(:w) { def loss = ((@turned ||= w.transpose)**2).sum }.new(DFloat[3])
    model.instance_variable_set(:@name, "tiny")

    assert_array DFloat, [6], gradient_of(model, &:loss).w
    model.dup.tap { _1.instance_variable_set(:@table, (1..99).to_h { |key| [key, 0] }.merge(last: model.w)) }
         .then { |other| assert_error(ArgumentError, /@table of/) { gradient_of(other, &:loss) } }
    model.loss
    [Curium.grad { _1.loss * 2 }, Curium.compile { _1.loss * 2 }, Curium.method(:stop_gradient)].each do |function|
      assert_error(ArgumentError, /@turned of a .* leads to an array/) { function.call(model) }
    end
  end

  on_each_device "a custom gradient takes arrays at any depth, and on any thread" do
    rounded = Curium.custom_gradient { |all, index:| [all[:w].round[index], ->(g) { [{ w: g.repeat(2) }, nil] }] }
    gradient = gradient_of({ w: DFloat[1.2, 2.2] }) do |all|
      index = Int32[0]
      Thread.new { rounded.call(all, index:) }.value.sum
    end

    assert_array DFloat, [1, 1], gradient[:w]
    assert_error(GradientError, /a number would lose/) { gradient_of(1.5) { rounded.call({ w: _1 }, index: 0) } }
  end

  on_each_device "the cotangents of a half type add up in single precision" do
    total = ->(x) { Array.new(600) { SFloat.cast(x) }.reduce(:+).sum }

    assert_array BFloat, [600], gradient_of(BFloat[1], &total)
    assert_array BFloat, [0, 600], gradient_of(BFloat[1, 1]) { total.call(_1[1..]) }
  end

  on_each_device "what has no derivative raises, and names itself" do
    { /rfft/ => -> { FFT.rfft(_1, axis: 0) }, /eigh/ => -> { Linalg.eigh(_1) }, /unique/ => :unique,
      /reading values/ => :to_a, /plain number/ => -> { DFloat.new(2).seq(_1[0]) },
      /complex/ => -> { _1 * 1i }, /to_f/ => -> { Math.sqrt(_1.sum) }, /sharing memory/ => :data_pointer,
      /other than/ => ->(x) { Curium.custom_gradient { [_1 * x, :itself.to_proc] }.call(x) } }.each do |name, use|
      assert_error(GradientError, name) { gradient_of(DFloat.eye(2), &use) }
    end
  end

  on_cpu "bad arguments and values are named" do
    assert_error(TypeError, /Int32/) { gradient_of(Int32[1], &:sum) }
    assert_error(TypeError, /neither an array nor a Float/) { gradient_of({ count: 1 }) { 0.0 } }
    assert_error(NArray::ShapeError, /shape \[2\]/) { gradient_of(DFloat[1, 2]) { _1 * 2 } }
    assert_error(TypeError, /gives nil/) { gradient_of(DFloat[1]) { nil } }
    assert_error(ArgumentError, /need a block/) { Curium.grad }
    wrong = Curium.custom_gradient { [_1, ->(g) { g[0..0] }] }

    assert_error(NArray::ShapeError, /custom_gradient/) { gradient_of(DFloat[1, 2]) { wrong.call(_1).sum } }
  end

  on_each_device "what leaves the block becomes ordinary, and other threads may take part" do
    kept = nil
    gradient = gradient_of(DFloat[1, 2]) { |x| (kept = Thread.new { [x * x, x.sum] }.value).first.sum }

    assert_equal [[2, 4], [1, 4], 3.0], [gradient.to_a, kept.first.to_a, kept.last.to_f]
  end

  on_each_device "it composes with compile both ways", signatures: false do
    loss = proc { |w, x| (NMath.tanh(x.dot(w))[[0, 2, 2], true] - w.mean).var }
    inside = Curium.grad(&loss)
    outside = Curium.grad(&Curium.compile(&loss))
    compiled = Curium.compile(&Curium.value_and_grad(&loss))
    7.times do |seed|
      arguments = [spread(3, 2, seed:), spread(4, 3, seed: seed + 9)]
      expected = inside.call(*arguments).to_a

      value, gradient = compiled.call(*arguments)

      assert_equal [loss.call(*arguments), expected], [value, gradient.to_a]
      assert_equal expected, outside.call(*arguments).to_a
    end
  end

  on_each_device "a tape keeps nothing, and a loop of writes takes memory in proportion" do
    x = DFloat.ones(300, 300).evaluate
    Curium.release_memory
    grown = growth do
      10.times { gradient_of(x) { |y| 100.times { y[_1, true] = y[_1 - 1, true] * 1.001 } && y.sum }.evaluate.free }
      Curium.release_memory
    end

    assert_operator grown[:live_bytes], :<, 3 * x.byte_size # the collector may find one on the stack
    assert_operator grown[:allocated_bytes], :<, 10 * 10 * x.byte_size
  end
end
