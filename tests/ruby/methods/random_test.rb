# frozen_string_literal: true

require_relative "../test_helper"

class RandomTest < CuriumTest
  COUNT = 200_000

  def setup = NArray.srand(42)

  # Pearson's statistic for whole numbers that should be equally likely, in standard deviations from its mean.
  def unevenness(values, bins)
    expected = values.size.fdiv(bins)
    statistic = ((values.cast_to(Int32).bincount(minlength: bins) - expected)**2).sum / expected
    ((statistic - (bins - 1)) / Math.sqrt(2 * (bins - 1))).abs
  end

  on_each_device "the stream is Philox4x32-10" do
    NArray.srand(0)
    published = [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8] # Random123's answer for a zero key and counter

    assert_equal published.map { (_1 >> 8) / (2.0**24) }, SFloat.new(4).rand.to_a
  end

  on_each_device "a seed gives the CPU's numbers, however they are read" do
    [SFloat, DFloat, HFloat, Int16, UInt64, SComplex].each do |type|
      expected = Curium.with_device("cpu") { NArray.srand(7).then { type.new(37, 52).rand(100).to_a } }
      NArray.srand(7)
      pending = type.new(37, 52).rand(100)
      parts = [pending.transpose + 0, pending[1.., 3..] + 0]

      assert_equal [expected.transpose, expected.drop(1).map { _1.drop(3) }], parts.map(&:to_a)
      assert_equal expected, pending.to_a
    end
  end

  on_each_device "each call draws new numbers" do
    first, second = Array.new(2) { DFloat.new(1000).rand }

    assert_equal 2000, first.concatenate(second).unique.size
  end

  on_each_device "uniform floats are even, and stay below the upper bound" do
    FLOATS.each do |type|
      values = type.new(COUNT).rand

      assert_operator unevenness(values.cast_to(DFloat) * 64, 64), :<, 4
      assert_operator values.max, :<, 1
      assert_operator type.new(COUNT).rand(100, 101).max, :<, 101
    end
  end

  on_each_device "integers are even over any range" do
    INTEGERS.each { assert_operator unevenness(_1.new(COUNT).rand(3, 100) - 3, 97), :<, 4 }

    assert_equal [-128, 127], Int8.new(COUNT).rand(-128, 128).minmax
    # A remainder of 32 or 64 random bits would favour the first third of these twice over.
    assert_operator unevenness(UInt32.new(COUNT).rand(3 << 30) >> 30, 3), :<, 4
    wide = UInt64.new(COUNT).rand(3 << 62)

    assert_operator unevenness(wide >> 62, 3), :<, 4
    assert_operator unevenness(wide % 3, 3), :<, 4
  end

  on_each_device "normal numbers have the distribution asked for" do
    [SFloat, DFloat].each do |type|
      ranks = (NMath.erf((type.new(COUNT).rand_norm(5, 2).cast_to(DFloat) - 5) / Math.sqrt(8)) + 1) / 2

      assert_operator unevenness(ranks * 50, 50), :<, 4
    end
  end

  on_each_device "the parts of a complex number are independent" do
    values = DComplex.new(COUNT).rand

    assert_operator unevenness(((values.real * 8).floor * 8) + (values.imag * 8).floor, 64), :<, 4
    assert_in_delta 0, (DComplex.new(COUNT).rand_norm(Complex(1, -2)).mean - Complex(1, -2)).abs, 0.02
  end

  on_each_device "Monte Carlo is one launch, and stores nothing" do
    inside = nil
    counted = growth { inside = (((SFloat.new(COUNT).rand**2) + (SFloat.new(COUNT).rand**2)) < 1).count_true }

    assert_in_delta Math::PI, 4.0 * inside / COUNT, 0.02
    assert_equal [1, 8], counted.values_at(:launches, :allocated_bytes)
  end

  on_each_device "bad bounds raise, and draw nothing" do
    assert_error(ArgumentError, /high \(3\) must be larger than low \(3\)/) { Int32.new(2).rand(3, 3) }
    assert_error(ArgumentError, /takes high/) { Int32.new(2).rand }
    assert_error(RangeError, /0...300 does not fit Int8/) { Int8.new(2).rand(300) }
    assert_error(TypeError, /String/) { DFloat.new(2).rand("1") }
    assert_raises(FrozenError) { DFloat.zeros(2).freeze.rand }
    assert_equal([0, { launches: 0 }], [DFloat.new(0, 4).rand.size, growth { DFloat.new(0, 4).rand }.slice(:launches)])
    drawn = DFloat.new(3).rand
    NArray.srand(42)

    assert_equal DFloat.new(3).rand, drawn
  end

  on_cpu "a forked child has its own stream, unless there was a seed", signatures: false do
    lines = output_of(<<~RUBY).lines
      $stdout.sync = true
      [-> { DFloat.new(1).rand }, -> { NArray.srand(1) }].each do |start|
        start.call
        2.times { Process.wait(fork { p DFloat.new(1).rand[0] }) }
      end
    RUBY

    assert_equal [4, 3], [lines.size, lines.uniq.size]
    assert_equal(*lines.last(2))
  end
end
