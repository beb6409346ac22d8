# frozen_string_literal: true

require_relative "../test_helper"

class GeneratorTest < CuriumTest
  Generator = Curium::Random::Generator

  def draws(generator)
    [generator.uniform(3, 5), generator.uniform(7, low: 2, high: 9, dtype: SFloat), generator.integers(9, high: 1000),
     generator.integers(9, high: 10**15), generator.poisson(9, mean: 40), generator.permutation(50)].map(&:to_a)
  end

  on_each_device "a seed gives the CPU's numbers, and another seed others" do
    expected = draws(Generator.new(seed: 7, device: "cpu"))

    assert_equal expected, draws(Generator.new(seed: 7))
    assert_empty expected & draws(Generator.new(seed: 7 + (2**32)))
  end

  on_each_device "it has the numbers of srand, in a stream of its own" do
    generator = Generator.new(seed: 11)
    NArray.srand(11)

    assert_equal [DFloat.new(5).rand, SFloat.new(5).rand_norm],
                 [generator.uniform(5), generator.normal(5, dtype: SFloat)]
  end

  on_each_device "an unseeded generator tells the seed that repeats it" do
    first, second = Array.new(2) { Generator.new }

    refute_equal first.seed, second.seed
    assert_equal first.uniform(4), Generator.new(seed: first.seed).uniform(4)
    assert_equal (2**64) - 1, Generator.new(seed: -1).seed
  end

  on_each_device "its arrays are on its own device" do
    generator = Generator.new(engine: "philox")

    assert_equal [Curium.device] * 2, Curium.with_device("cpu") { [generator.device, generator.normal(2).device] }
    assert_equal "#<Curium::Random::Generator philox on #{Curium.device}>", generator.inspect
  end

  on_each_device "a shape may be a list, empty, or absent" do
    generator = Generator.new(seed: 1)

    assert_equal [[3, 3], [2, 4]], [generator.normal(3, 3).shape, generator.log_normal([2, 4]).shape]
    assert_equal [Float, Integer, Integer],
                 [generator.uniform, generator.integers(high: 6), generator.poisson].map(&:class)
    assert_equal [[0, 4], [0], [0]],
                 [generator.uniform(0, 4), generator.poisson(0), generator.permutation(0)].map(&:shape)
  end

  on_each_device "permutation copies an array's rows" do
    table = Int32.new(20, 2).seq
    shuffled = Generator.new(seed: 2).permutation(table)

    assert_equal Generator.new(seed: 2).permutation(20).to_a.map { [2 * _1, (2 * _1) + 1] }, shuffled.to_a
    assert_equal shuffled, Generator.new(seed: 2).permutation(table.to_a)
    shuffled.fill(0)

    assert_equal Int32.new(20, 2).seq, table
  end

  on_each_device "Philox fuses, and stores nothing" do
    generator = Generator.new(seed: 3)
    counted = growth { (generator.log_normal(9999) * generator.integers(9999, high: 6) * generator.uniform(9999)).sum }

    assert_equal [1, 8], counted.values_at(:launches, :allocated_bytes)
  end

  on_each_device "threads share out one stream", signatures: false do
    shared = Generator.new(seed: 4)
    alone = Generator.new(seed: 4)
    drawn = Array.new(4) { Thread.new { Array.new(5) { shared.permutation(20_000)[0..3].to_a } } }.flat_map(&:value)

    assert_equal Array.new(20) { alone.permutation(20_000)[0..3].to_a }.sort, drawn.sort
  end

  on_each_device "bad arguments are named, and draw nothing" do
    generator = Generator.new(seed: 5)

    assert_error(ArgumentError, /high \(1\) must be at least low \(2\)/) { generator.uniform(2, low: 2) }
    assert_error(RangeError, /0...100000 is too wide for HFloat/) { generator.uniform(2, high: 1e5, dtype: HFloat) }
    assert_error(RangeError, /too wide/) { generator.uniform(2, low: -1e308, high: 1e308) }
    assert_error(TypeError, /float type, not Int32/) { generator.uniform(2, dtype: Int32) }
    assert_error(ArgumentError, /deviation .* not -1/) { generator.normal(2, stddev: -1) }
    assert_error(ArgumentError, /log_normal: the mean .* nan/) { generator.log_normal(2, mean: NAN) }
    assert_error(TypeError, /mean must be a real number, not String/) { generator.poisson(2, mean: "1") }
    assert_error(ArgumentError, /0 or more, not -1/) { generator.poisson(2, mean: -1) }
    assert_error(RangeError, /mean of 200 may not fit UInt8/) { generator.poisson(2, mean: 200, dtype: UInt8) }
    assert_error(RangeError, /inf/) { generator.poisson(2, mean: INFINITY) }
    assert_error(TypeError, /must be integers/) { generator.integers(2, high: 2.5) }
    assert_error(TypeError, /integer type, not DFloat/) { generator.integers(2, high: 2, dtype: DFloat) }
    assert_error(ArgumentError, /high \(0\) must be larger/) { generator.integers(2, high: 0) }
    assert_error(RangeError, /-1...5 does not fit UInt8/) { generator.integers(2, low: -1, high: 5, dtype: UInt8) }
    assert_error(ArgumentError, /negative length/) { generator.uniform(-1) }
    assert_error(ArgumentError, /0 or more, not -1/) { generator.permutation(-1) }
    assert_error(TypeError, /2.5 is not an Integer/) { generator.permutation(2.5) }
    assert_raises(Curium::OutOfMemoryError) { generator.permutation(2**45) }
    assert_equal Generator.new(seed: 5).uniform(3), generator.uniform(3)
  end

  on_cpu "bad options are named" do
    assert_error(ArgumentError, /:pcg is none of philox, xorwow/) { Generator.new(engine: :pcg) }
    assert_error(TypeError, /seed is an Integer or nil, not 1.5/) { Generator.new(seed: 1.5) }
    assert_error(ArgumentError, /philox has no dimensions/) { Generator.new(dimensions: 2) }
    assert_error(ArgumentError, /1 to 20000 dimensions, not 0/) { Generator.new(engine: :sobol32, dimensions: 0) }
    assert_error(DeviceError, /cuRAND's engines run on a GPU/) { Generator.new(engine: :xorwow) }
  end

  on_cpu "a forked child has its own stream, unless there was a seed", signatures: false do
    lines = output_of(<<~RUBY).lines
      $stdout.sync = true
      [nil, 1].map { Curium::Random::Generator.new(seed: _1) }.each do |generator|
        generator.uniform
        Process.wait(fork { p generator.uniform })
        p generator.uniform
      end
    RUBY

    refute_equal(*lines.first(2))
    assert_equal(*lines.last(2))
  end
end
