# frozen_string_literal: true

require_relative "../support/network_test_case"

# What a model's passes share, and how its layers hand their layout on.
class InferenceTest < NetworkTestCase
  # Each doubles an array of floats that has been stored.
  WRITES = {
    "store" => ->(a) { -> { a.store(a * 2) } },
    "inplace" => ->(a) { -> { a.inplace * 2 } },
    "elements" => ->(a) { -> { a.size.times { a[_1] *= 2 } } },
    "a view" => ->(a) { -> { a.reverse.store(a.reverse * 2) } },
    "an index array" => ->(a) { -> { a[Int64.new(a.size).seq] = a.flatten * 2 } },
    "bytes" => ->(a) { -> { a.store_binary((a * 2).to_binary) } },
    "freeing" => ->(a) { -> { (a * 2).evaluate.then { |twice| a.tap(&:free).store(twice) } } },
    "a kernel" => ->(a) { a.flatten.then { |flat| -> { Curium.parallel(a.size) { |i| flat[i] *= 2 } } } },
    "a replay" => ->(a) { Curium.compile { a.store(a * 2) } },
    "an optimiser" => ->(a) { NN::SGD.new({ a: }, learning_rate: 1).then { |sgd| -> { sgd.step({ a: -a }) } } },
    "shared memory" => ->(a) { -> { Curium.from_dlpack(a.to_dlpack).then { _1.store(_1 * 2) } } }
  }.freeze

  def image(type = HFloat) = type.cast(spread(2, 8, 5, 5)).evaluate
  def filter(type = HFloat) = type.cast(spread(8, 8, 3, 3, seed: 2)).evaluate
  def channels(seed) = SFloat.cast(spread(8, seed:).abs + 0.5).evaluate

  def launches_of
    before = Curium.stats[:launches]
    yield.evaluate
    Curium.stats[:launches] - before
  end

  def row_major(array) = array.class.from_binary(array.to_binary, array.shape)

  def seeded
    NArray.srand(7)
    yield.then { [_1.contiguous?, _1.to_binary.hash] }
  end

  # Copies have nothing kept for them.
  def assert_follows(write, *arrays, &layer)
    4.times do
      expected = layer.call(*arrays.map(&:dup)).to_a
      3.times { assert_equal expected, layer.call(*arrays).to_a }
      write.call
    end
  end

  WRITES.each do |name, writer|
    on_each_device "layers see their weights change by #{name}", signatures: false do
      x = image
      weight = filter
      assert_follows(writer.call(weight), weight) { NN.conv2d(x, _1) }
      2.times do |changing|
        mean, *others = Array.new(3) { channels(_1) }
        assert_follows(writer.call(others[changing]), *others) { |v, w| NN.batch_norm(x, mean, v, weight: w) }
      end
    end
  end

  on_each_device "later passes neither pack a filter nor compute a factor" do
    type = Curium.device.cpu? ? SFloat : HFloat # in which the device wants a filter's channels last
    x = channels_last(image(type)).evaluate
    weight = filter(type)
    statistics = [channels(1), channels(2)]
    [-> { NN.conv2d(x, weight) }, -> { NN.batch_norm(x, *statistics) }].each do |layer|
      first, _, third = Array.new(3) { launches_of(&layer) }

      assert_equal first - 1, third
    end
  end

  on_each_device "one weight serves calls with other settings, types and views" do
    weight = filter
    mean, variance, gain = Array.new(3) { channels(_1) }
    filters = [[HFloat, :itself], [DFloat, :itself], [HFloat, :reverse]].map do |type, view|
      ->(w, *) { NN.conv2d(image(type), w.public_send(view)) }
    end
    norms = [[HFloat, 0.1], [HFloat, 0.2], [DFloat, 0.2]].product([0, 1, 2]).map do |(type, eps), order|
      ->(_, *both) { NN.batch_norm(image(type), mean, *[both, both.reverse, both.first(1)][order], eps:) }
    end
    (filters + norms).each do |layer|
      expected = layer.call(weight.dup, variance.dup, gain.dup).to_a
      3.times { assert_equal expected, layer.call(weight, variance, gain).to_a }
    end
  end

  on_each_device "weights that have served for inference still get their gradients" do
    x = image(DFloat)
    arrays = [filter(DFloat), *Array.new(3) { DFloat.cast(channels(_1)).evaluate }]
    gradient = Curium.grad { |(w, *rest)| (NN.batch_norm(NN.conv2d(x, w), *rest)**2).sum }
    expected = gradient.call(arrays).map(&:to_a)
    3.times { NN.batch_norm(NN.conv2d(x, arrays[0]), *arrays.drop(1)).evaluate }

    assert_equal expected, gradient.call(arrays).map(&:to_a)
  end

  on_each_device "what is kept goes with its weight, and gives way to any other array", signatures: false do
    kept = output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => (2**26).to_s)
      live = -> { Curium.stats[:live_bytes] }
      x = HFloat.ones(1, 128, 3, 3).evaluate
      weight = HFloat.ones(128, 128, 3, 3).evaluate
      rest = live.call
      [-> { Curium.release_memory }, -> { weight[0] = 2 }, -> { UInt8.ones(2**26 - rest).evaluate.free },
       -> { weight.free && rest -= weight.byte_size }].each do |event|
        3.times { NN.conv2d(x, weight).evaluate.free }
        print live.call - rest, " "
        event.call
        print live.call - rest, " "
      end
    RUBY

    assert_equal [128 * 128 * 9 * 2, 0] * 4, kept.split.map { Integer(_1) }
  end

  on_each_device "the activation of a residual sum is stored once, as the next convolution reads it" do
    type = Curium.device.cpu? ? SFloat : HFloat
    x = channels_last(image(type)).evaluate
    weight = channels_last(filter(type)).evaluate
    alone = launches_of { NN.conv2d(x, weight) }
    %i[relu gelu].each do |name|
      sum = NN.public_send(name, x + x)

      assert_equal(alone + 1, launches_of { NN.conv2d(sum, weight) })
      assert_equal(1, launches_of { NN.relu(sum + x) })
    end
  end

  # A sum's operands, a copy, a write and a trace all differ in what they say of the order that suits it.
  on_each_device "no value or layout shows that", signatures: false do
    layers = [proc { |y| NN.relu(y).mean(axis: [2, 3]) }, proc { |y| NN.silu(y) }, proc { |y| NN.dropout(y) },
              proc { |y| NN.batch_norm(NN.relu(y), nil, nil, training: true) },
              proc { |y, weight| NN.conv2d(NN.relu(y), weight) }]
    [BFloat, SFloat, DFloat].product(layers) do |type, own|
      weight = filter(type)
      layer = ->(y) { own.call(y, weight) }
      x = channels_last(type.cast(spread(3, 8, 17, 19))).evaluate
      gradient = Curium.grad { |y| (DFloat.cast(layer.call(y + y))**3).sum }
      runs = [[layer, x + x], [layer, (x + x).evaluate], [layer, (x + x).dup], [layer, row_major(x + x)],
              [Curium.compile(&layer), x + x]]

      assert_equal 1, runs.map { |function, y| seeded { function.call(y) } }.uniq.size
      assert_equal(seeded { gradient.call(x) }, seeded { Curium.compile { gradient.call(_1) }.call(x) })
    end
  end

  on_each_device "and gradients pass through it" do
    assert_derivatives(spread(2, 3, 2, 2), spread(3, 3, 1, 1, seed: 2)) do |x, weight|
      y = channels_last(x)
      inner = NN.relu(NN.batch_norm(NN.conv2d(y, weight), nil, nil, training: true) + y)
      NN.silu(NN.conv2d(inner, weight) + inner)
    end
  end
end
