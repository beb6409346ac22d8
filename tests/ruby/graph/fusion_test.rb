# frozen_string_literal: true

require_relative "../test_helper"

class FusionTest < CuriumTest
  LENGTH = 100_000

  on_each_device "nothing runs until a result is asked for, and then only once" do
    x = stored
    y = nil

    assert_equal [0, 0], growth { y = (NMath.exp(-x * x) * 2) + 1 }.values_at(:launches, :allocated_bytes)
    assert_equal 1, growth { y.evaluate.evaluate }[:launches]
  end

  on_each_device "a sum of squared differences stores no temporary" do
    a = stored
    b = (a + 2).evaluate
    work = growth { assert_equal 4 * LENGTH, ((a - b)**2).sum }

    assert_one_pass work
  end

  on_each_device "Black-Scholes is one launch" do
    spot, strike, years = [42, 40, 0.5].map { DFloat.new(LENGTH).fill(_1).evaluate }
    price = nil
    work = growth { price = call_price(spot, strike, years, 0.1, 0.2).evaluate }

    assert_equal 1, work[:launches]
    assert_in_delta call_price(42, 40, 0.5, 0.1, 0.2, Math), price[-1], 1e-12
  end

  on_each_device "constants, sequences, views and casts take no memory of their own" do
    work = growth do
      grid = Int32.new(300, 200).seq.transpose[:reverse, true].cast_to(DFloat)

      assert_equal (1..60_000).sum, (grid + DFloat.ones(300)).sum
    end

    assert_one_pass work
  end

  on_each_device "a reduction of a broadcast does not store the broadcast" do
    points = stored[0...1000]
    work = growth { assert_equal 999**2, ((points[true, :new] - points)**2).max(1).evaluate[0] }

    assert_one_pass work
  end

  on_each_device "a broadcast is stored only if it is costly, and a loop reads most of it" do
    x = stored[0...300] / 300
    copies = lambda do |grid, uses, rows|
      growth { uses.times { (grid[rows, true] * 2).max } }[:allocated_bytes] / grid.byte_size
    end
    wave = -> { NMath.sin(x[true, :new] - x) }

    assert_equal [1, 1], [copies[wave.call, 6, true], copies[wave.call, 6, 1..-2]]
    assert_equal [0, 0, 0], [copies[x[true, :new] - x, 6, true], copies[wave.call, 3, true], copies[wave.call, 6, 0..1]]
  end

  on_each_device "the uses of a flattened view share one copy, until it is written to" do
    matrix = DFloat.new(400, 250).seq.evaluate
    flat = matrix.transpose.flatten
    work = growth { ((flat * flat) + flat + NMath.sin(flat)).sum }
    before = flat + 0
    matrix[1, 0] = 7

    assert_operator work[:allocated_bytes], :<, 2 * matrix.byte_size
    assert_equal [-243, -243], (flat - before).then { [_1[1], _1.sum] }
  end

  on_each_device "a strided view is flattened without a table of offsets" do
    bytes = UInt8.new(400, 250).seq.evaluate
    flat = bytes.transpose.flatten
    work = growth { assert_equal bytes.sum, flat.sum }
    before = flat + 0
    flat[1] = 7

    assert_operator work[:allocated_bytes], :<, 2 * bytes.size
    assert_equal [[0, 250, 244], [0, 7, 244], 7], [before[0..2].to_a, (flat + 0)[0..2].to_a, bytes[1, 0]]
  end

  on_each_device "a dead temporary is never computed" do
    x = stored
    10.times { NMath.sin(x) * _1 }

    assert_equal 1, growth { Curium.evaluate(x + 1) && Curium.synchronize }[:launches]
  end

  on_each_device "a sum of 5,000 distinct arrays takes a bounded count of kernels", signatures: false do
    arrays = Array.new(5000) { DFloat[1, 1, 1] }
    work = growth { assert_array DFloat, [5000] * 3, arrays.reduce(:+) }

    assert_operator work[:launches], :<=, 250
    assert_operator work[:compiles], :<=, 5 if COMPILES_FIRST
  end

  on_each_device "a long chain, or one that doubles at each step, fits a fiber's stack", signatures: false do
    device = Curium.device
    results = Fiber.new do
      Curium.with_device(device) do
        [50_000.times.reduce(Int64[0]) { |x, _| x + 1 }[0], 60.times.reduce(Int64[1]) { |x, _| x + x }[0]]
      end
    end.resume

    assert_equal [50_000, 2**60], results
  end

  on_gpu "1,000 scalars at 1,000 sizes compile a handful of kernels", signatures: false do
    Dir.mktmpdir do |cache|
      compiles = output_of(<<~RUBY, "CURIUM_CACHE_DIR" => cache, "CURIUM_KERNELS" => "compiled")
        (1..1000).each { |n| raise "wrong product" unless (SFloat.cast([2] * n) * n)[-1] == 2 * n }
        print Curium.stats[:compiles]
      RUBY

      assert_equal 1, Integer(compiles)
    end
  end

  on_each_device "CURIUM_EAGER=1 runs each operation at once", signatures: false do
    assert_equal "[3, [4.0]]", output_of(<<~RUBY, "CURIUM_EAGER" => "1")
      y = (-DFloat[1] * 2).square
      print [Curium.stats[:launches], y.to_a]
    RUBY
  end

  private

  def stored = DFloat.new(LENGTH).seq.evaluate

  # Anything but the small result would take at least a byte for each element.
  def assert_one_pass(work)
    assert_equal 1, work[:launches]
    assert_operator work[:allocated_bytes], :<, 60_000
  end

  def call_price(spot, strike, years, rate, volatility, math = NMath) # rubocop:disable Metrics/ParameterLists
    normal = ->(x) { math.erfc(x / -Math.sqrt(2)) / 2 }
    spread = math.sqrt(years) * volatility
    d1 = (math.log(spot * 1.0 / strike) + (years * (rate + ((volatility**2) / 2)))) / spread
    (spot * normal[d1]) - (strike * math.exp(years * -rate) * normal[d1 - spread])
  end
end
