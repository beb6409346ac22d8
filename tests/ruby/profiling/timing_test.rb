# frozen_string_literal: true

require_relative "../test_helper"

class TimingTest < CuriumTest
  on_each_device "each run and warm-up evaluates what the block returns" do
    x, y = Array.new(2) { SFloat.new(1000).seq.evaluate }
    timing = nil
    grown = growth { timing = Curium.benchmark(runs: 4, warmups: 2) { [x + 1, { y: y * 2 }] } }

    assert_equal 2 * (4 + 2), grown[:launches]
    assert_equal 4, timing.times.count(&:positive?)
    assert_match(/\A#<Curium::Timing median .+s, min .+s, spread .+ \(4 runs on #{Curium.device}\)>\z/, timing.inspect)
  end

  on_cpu "by default there are from five to a thousand runs" do
    calls = 0
    timing = Curium.benchmark { calls += 1 }

    assert_includes 5..1000, timing.times.size
    assert_equal calls - 3, timing.times.size
  end

  test "the spread is that of the middle half" do
    assert_equal({ median: 3.0, min: 1.0, spread: 2.0, runs: 5 },
                 Timing.__send__(:new, [4.0, 100.0, 1.0, 3.0, 2.0], Curium.device).to_h)
    assert_equal({ median: 1.5, min: 1.0, spread: 0.5, runs: 2 }, Timing.__send__(:new, [2.0, 1.0], Curium.device).to_h)
  end

  test "bad arguments are refused", signatures: false do
    assert_error(ArgumentError, /needs a block/) { Curium.benchmark }
    assert_error(ArgumentError, /runs must be at least 1, not 0/) { Curium.benchmark(runs: 0) { flunk } }
    assert_error(ArgumentError, /warmups must be at least 0, not -1/) { Curium.benchmark(warmups: -1) { flunk } }
    assert_error(TypeError, /runs must be an Integer, not "3"/) { Curium.benchmark(runs: "3") { flunk } }
  end
end
