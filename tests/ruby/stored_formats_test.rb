# frozen_string_literal: true

require_relative "test_helper"
require_relative "support/stored_samples"

# Each folder of data/stored has what one release wrote. Every later release must open all of it.
class StoredFormatsTest < CuriumTest
  Dir.glob("#{__dir__}/data/stored/*/Bit.npy").map { File.dirname(_1) }.each do |folder|
    on_each_device "the Marshal dumps and .npy files of #{File.basename(folder)} open whole" do
      StoredSamples.all.each do |name, sample|
        assert_same_array sample, Marshal.load(File.binread("#{folder}/#{name}.marshal")) # rubocop:disable Security/MarshalLoad
        assert_same_array sample, Curium.load("#{folder}/#{name}.npy") unless sample.is_a?(BFloat)
      end
    end
  end

  Dir.glob("*/all.*", base: "#{__dir__}/data/stored") do |path|
    on_each_device "#{path} opens whole" do
      samples = StoredSamples.archives.fetch(File.basename(path))
      loaded = Curium.load("#{__dir__}/data/stored/#{path}")

      assert_equal samples.keys, loaded.keys
      samples.each { |name, sample| assert_same_array sample, loaded[name] }
    end
  end

  private

  def assert_same_array(expected, actual)
    assert_equal(*[expected, actual].map { [_1.class, _1.shape, _1.to_binary] })
  end
end
