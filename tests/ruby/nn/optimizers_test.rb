# frozen_string_literal: true

require_relative "../support/network_test_case"

class OptimizersTest < NetworkTestCase
  RATE = 0.1

  # The published rules, which give the new parameter and change the state.
  def self.descent(momentum: 0, weight_decay: 0, nesterov: false)
    lambda do |parameter, gradient, state, _|
      gradient += weight_decay * parameter
      state[0] = (momentum * state[0]) + gradient
      parameter - (RATE * (nesterov ? gradient + (momentum * state[0]) : state[0]))
    end
  end

  def self.adam(betas: [0.9, 0.999], eps: 1e-8, weight_decay: 0, decoupled: 0)
    lambda do |parameter, gradient, state, step|
      gradient += weight_decay * parameter
      mean, square = betas.each_with_index.map do |beta, i|
        (state[i] = (beta * state[i]) + ((1 - beta) * (gradient**(i + 1)))) / (1 - (beta**step))
      end
      (parameter * (1 - (RATE * decoupled))) - (RATE * mean / (NMath.sqrt(square) + eps))
    end
  end

  [[NN::SGD, {}, descent], [NN::Adam, {}, adam], [NN::AdamW, {}, adam(decoupled: 0.01)],
   *[{ momentum: 0.9, weight_decay: 0.1 }, { momentum: 0.5, nesterov: true }].map { [NN::SGD, _1, descent(**_1)] },
   { betas: [0.5, 0], eps: 0.1, weight_decay: 0.2 }.then { [NN::Adam, _1, adam(**_1)] }].each do |kind, settings, rule|
    on_each_device "#{kind} with #{settings.keys.join(' ')}" do
      { DFloat => 1e-13, SFloat => 1e-5, BFloat => 0.03 }.each do |type, tolerance|
        expected = DFloat.cast(parameter = type.cast(spread(5000))) + 0
        optimizer = kind.new(parameter, learning_rate: RATE, **settings)
        state = [0, 0]
        (1..3).each do |step|
          optimizer.step(gradient = type.cast(spread(5000, seed: step + 1)))
          expected = rule.call(expected, DFloat.cast(gradient), state, step)
        end

        assert_near expected, parameter, tolerance, type.name
      end
    end
  end

  on_each_device "a tree of views, types and tied weights is matched by its names" do
    tied = SFloat[1, 2]
    table = SFloat[[1, 2], [3, 4]]
    tree = { "a" => [tied, { b: table.transpose }], c: Struct.new(:d, :e).new(tied, HFloat[8]), f: SFloat.zeros(0) }
    earlier = tied + 0
    gradients = { f: SFloat.zeros(0), c: { e: DFloat[1], d: SFloat.cast(BFloat[1, 1]) }, a: [tied.dup, { b: table }] }
    NN::SGD.new(tree, learning_rate: 1).step(gradients)

    assert_equal [[-1, -1], [[0, -1], [1, 0]], [7], [1, 2]], [tied, table, tree[:c].e, earlier].map(&:to_a)
  end

  on_each_device "a gradient may be another parameter" do
    first = SFloat[1]
    second = SFloat[10]
    NN::SGD.new([first, second], learning_rate: 1).step([second, first.dup])

    assert_equal [[-9], [9]], [first.to_a, second.to_a]
  end

  on_each_device "hundreds of parameters take a few launches" do
    parameters = Array.new(200) { SFloat.ones(_1 + 1).evaluate }
    gradients = parameters.map { SFloat.cast(HFloat.cast(_1).evaluate) }
    optimizer = NN::AdamW.new(parameters, learning_rate: 0.5, weight_decay: 0)

    assert_operator growth { optimizer.step(gradients) }[:launches], :<=, 7
    assert_near SFloat.new(20_100).fill(0.5), NArray.concatenate(parameters), 1e-6
  end

  def trained(optimizer, steps) = steps.each { optimizer.step({ w: SFloat[_1, 1] }) }

  on_each_device "it goes on from a saved state, to the same bits" do
    [[NN::Adam, {}], [NN::SGD, { momentum: 0.9 }]].each do |kind, settings|
      first = kind.new(own = { w: SFloat[1, 2] }, learning_rate: 0.3, **settings).tap { trained(_1, 1..3) }
      second = kind.new(other = { w: own[:w].dup }, **settings)
      Dir.mktmpdir do |folder|
        Curium.save("#{folder}/state.safetensors", first.state.tap { trained(first, 4..6) })
        trained(second.restore(Curium.with_device("cpu") { Curium.load("#{folder}/state.safetensors") }), 4..6)
      end

      assert_equal [own, 0.3], [other, second.learning_rate]
    end
  end

  on_each_device "a state or gradients that do not fit change nothing" do
    optimizer = NN::Adam.new(tree = { a: SFloat[1], b: SFloat[2] })
    state = optimizer.state
    ones = state.transform_values { _1 + 1 }

    assert_error(ArgumentError, 'Adam: the state has no "steps"') { optimizer.restore(ones.except("steps")) }
    assert_error(ArgumentError, '"mean.c", which is not its own') do
      optimizer.restore(ones.merge("mean.c" => tree[:a]))
    end
    assert_error(NArray::ShapeError, '"square.b" has shape [2]') do
      optimizer.restore(ones.merge("square.b" => SFloat[1, 2]))
    end
    assert_error(ArgumentError, 'there is no gradient for "b"') { optimizer.step(tree.slice(:a)) }
    assert_error(ArgumentError, 'a gradient for "c", but no such') { optimizer.step(tree.merge(c: SFloat[1])) }
    assert_error(NArray::ShapeError, 'the gradient for "b" has shape [2]') do
      optimizer.step(tree.merge(b: SFloat[1, 2]))
    end
    assert_equal [state, { a: SFloat[1], b: SFloat[2] }], [optimizer.state, tree]
  end

  test "bad settings and parameters are named" do
    x = SFloat.ones(3)

    assert_error(ArgumentError, "AdamW: a beta is 1") { NN::AdamW.new(x, betas: [0.9, 1]) }
    assert_error(ArgumentError, "SGD: the learning rate is -1") { NN::SGD.new(x, learning_rate: -1) }
    assert_error(ArgumentError, "needs a momentum") { NN::SGD.new(x, nesterov: true) }
    assert_error(ArgumentError, "there are no parameters") { NN::SGD.new({}) }
    assert_error(TypeError, 'the parameter "n" is Curium::Int32') { NN::Adam.new({ n: Int32[1] }) }
    assert_error(ArgumentError, 'two arrays have the name "a.0"') { NN::Adam.new({ a: [x], "a.0" => x.dup }) }
    assert_error(ArgumentError, "share memory") { NN::SGD.new([x, x[1..]]).step([x, x[1..]]) }
    assert_raises(FrozenError) { NN::SGD.new(x.dup.freeze).step(x) }
    assert_raises(GradientError) { Curium.grad { |a| NN::SGD.new(x).step(a).then { x.sum } }.call(x) }
  end

  on_each_device "views that interleave are parameters apart" do
    whole = DFloat.new(2, 3).seq
    NN::SGD.new(whole.split(3, axis: 1), learning_rate: 1.0).step([1, 2, 3].map { DFloat.ones(2, 1) * _1 })

    assert_array DFloat, [[-1, -1, -1], [2, 2, 2]], whole
  end

  on_each_device "a copy has its own state, and a state with a bad rate is refused" do
    adam = NN::Adam.new(DFloat[1], learning_rate: 0.5)
    before = adam.state
    adam.dup.tap { _1.learning_rate = 2.0 }.step(DFloat[1])

    assert_error(ArgumentError, "at least 0") { adam.restore(before.merge("learning_rate" => DFloat[NAN])) }
    assert_equal before, adam.state
  end

  on_each_device "gradients of half types are not rounded to them" do
    weights = HFloat[1, 1]
    NN::SGD.new(weights, learning_rate: 2.0**-20).step(SFloat[2**17, 0])
    tied = HFloat[1]
    NN::SGD.new([tied, tied], learning_rate: 2.0**-20).step([HFloat[2**15], HFloat[2**15]])

    assert_equal [[0.875, 1], [0.9375]], [weights.to_a, tied.to_a]
  end

  on_each_device "a compiled step refuses a bad rate, and changes nothing" do
    weights = SFloat[1]
    sgd = NN::SGD.new(weights)
    step = Curium.compile { |gradient, rate| sgd.tap { _1.learning_rate = rate }.step(gradient).then { weights * 1 } }

    assert_array SFloat, [0.5], step.call(SFloat[1], 0.5)
    [-1.0, NAN].each { |rate| assert_error(ArgumentError, "at least 0") { step.call(SFloat[1], rate).to_a } }
    assert_error(ArgumentError, "at least 0") { Curium.grad { |rate| sgd.learning_rate = rate }.call(-1.0) }
    assert_equal [[0.5], 0.5], [weights.to_a, sgd.learning_rate]
  end

  on_each_device "its many parameters do not hide a model's settings from a compiled step", signatures: false do
    sgd = NN::SGD.new(Array.new(300) { SFloat[1] })
    model = [[[[[[[{ gain: 1 }]]]]]]]
    step = Curium.compile { |x| x * sgd.learning_rate * model.flatten.first[:gain] }
    before = Array.new(8) { step.call(DFloat[1]) }.last
    model.flatten.first[:gain] = 2

    assert_equal before * 2, step.call(DFloat[1])
  end
end
