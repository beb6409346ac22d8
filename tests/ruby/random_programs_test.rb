# frozen_string_literal: true

require "json"
require_relative "test_helper"
require_relative "support/random_program"

# CURIUM_TEST_SEEDS, such as "1000..1999", runs other programs than the usual ones.
class RandomProgramsTest < CuriumTest
  SUPPORT = File.expand_path("support/random_program.rb", __dir__)

  on_each_device "deferred evaluation gives bit for bit what eager evaluation does", signatures: false do
    eager = JSON.parse(output_of(<<~RUBY, "CURIUM_EAGER" => "1"))
      require "json"
      require #{SUPPORT.dump}
      puts (#{seeds}).map { RandomProgram.new(_1, portable: false).run }.to_json
    RUBY

    seeds.zip(eager) do |seed, expected|
      assert_same_log expected, RandomProgram.new(seed, portable: false, collect: true).run, seed
    end
  end

  on_gpu "results are the CPU's", signatures: false do
    seeds.each do |seed|
      expected = Curium.with_device("cpu") { RandomProgram.new(seed, portable: true).run }

      assert_same_log expected, RandomProgram.new(seed, portable: true).run, seed
    end
  end

  private

  # Nearly every kernel of a new program has to be compiled, so the GPU gets fewer.
  def seeds
    chosen = ENV.fetch("CURIUM_TEST_SEEDS") { Curium.device.cpu? ? "1..300" : "1..10" }
    Range.new(*chosen.split("..").map { Integer(_1) })
  end

  def assert_same_log(expected, actual, seed)
    assert_equal expected.size, actual.size, "seed #{seed}"
    expected.zip(actual) { |wanted, got| assert_equal wanted, got, "seed #{seed}" }
  end
end
