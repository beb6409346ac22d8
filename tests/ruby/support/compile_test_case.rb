# frozen_string_literal: true

require_relative "../test_helper"

# The base of the tests of Curium.compile.
class CompileTestCase < CuriumTest
  # Enough to pass the calls that run the block again, and on a GPU, to reach its graph.
  CALLS = 7

  # Holds a compiled block to the same one uncompiled, bit for bit.
  # @param arguments [#call] gives those of each call, from its number
  # @return [Curium::CompiledFunction]
  def assert_replays(arguments, calls: CALLS, &block)
    function = Curium.compile(&block)
    calls.times do |number|
      given = Array.new(2) { arguments.call(number) }
      expected, actual = [block, function].zip(given).map do |callable, own|
        NArray.srand(number)
        bits_of([callable.call(*own), own, DFloat.new(1).rand])
      end

      assert_equal expected, actual, "call #{number + 1}"
    end
    function
  end

  # In a small array, one NaN is as good as another.
  def bits_of(value)
    case value
    when NArray then [value.class, value.shape, value.size > 1000 ? value.to_binary.hash : bits_of(value.to_a)]
    when Array, Struct then [value.class, *value.map { bits_of(_1) }]
    when Hash then value.transform_values { bits_of(_1) }
    else value.inspect
    end
  end

  # @return [SFloat] numbers that differ with +number+, and not by the process's random stream
  def sample(number, *shape) = Curium::Random::Generator.new(seed: number).normal(shape, dtype: SFloat)

  # @return [Hash] how much each counter grows in a call that only replays
  def replay_growth(function, *arguments)
    4.times { function.call(*arguments) }
    Curium.synchronize
    growth { function.call(*arguments) }
  end

  # The message must start with the line of the block, which is one line long.
  def assert_refused(message, *arguments, &block)
    line = "#{File.basename(block.source_location.first)}:#{block.source_location.last}: "
    error = assert_raises(RecordingError) { Curium.compile(&block).call(*arguments) }

    assert_match message, error.message
    assert_includes error.message, line
  end
end
