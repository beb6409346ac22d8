# frozen_string_literal: true

require "json"
require_relative "../test_helper"

class GeneratorStateTest < CuriumTest
  Generator = Curium::Random::Generator

  on_each_device "a state, a copy and a dump each go on where the generator was" do
    random = Generator.new
    random.gamma(5, shape: 2)
    restored = Generator.new(seed: 1).tap { _1.state = JSON.parse(random.state.to_json) }
    others = [restored, random.dup, Marshal.load(Marshal.dump(random))]
    expected = Array.new(2) { random.uniform(3) }
    others.each do |other|
      assert_equal [random.seed, random.device, expected], [other.seed, other.device, Array.new(2) { other.uniform(3) }]
    end
  end

  on_each_device "the state is the seed and the next counter" do
    random = Generator.new(seed: -1)
    words = random.integers(12, high: 2**32, dtype: UInt32)
    assert_equal({ seed: (2**64) - 1, counter: 3 }, random.state)
    random.state = random.state.merge(counter: 1)
    assert_equal words[4..], random.integers(8, high: 2**32, dtype: UInt32)
  end

  on_each_device "a compiled function draws from the restored state" do
    random = Generator.new(seed: 1)
    step = Curium.compile { random.normal(3) }
    4.times { step.call }
    state = random.state
    expected = Array.new(2) { step.call }
    random.state = state
    assert_equal expected, Array.new(2) { step.call }
    assert_error(RecordingError, /generator's seed/) { Curium.compile { SFloat[1] * random.seed }.call }
  end

  on_cpu "a damaged state is refused, and changes nothing", signatures: false do
    random = Generator.new(seed: 1)
    [nil, { seed: 1 }, { seed: 1.0, counter: 0 }, { seed: 1, counter: -1 }, { seed: 2**64, counter: 0 }].each do |state|
      assert_error(ArgumentError, /a seed and a counter of 64 bits/) { random.state = state }
    end
    assert_equal({ seed: 1, counter: 0 }, random.state)
  end

  on_gpu "a state moves between devices, and cuRAND's engines have none" do
    host = Generator.new(seed: 3, device: "cpu").tap { _1.uniform(5) }
    assert_equal Generator.new.tap { _1.state = host.state }.uniform(4).to_a, host.uniform(4).to_a
    assert_error(ArgumentError, /cuRAND keeps the state of xorwow/) { Generator.new(engine: :xorwow).dup }
  end
end
