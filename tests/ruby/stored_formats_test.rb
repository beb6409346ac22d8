# frozen_string_literal: true

require_relative "test_helper"
require_relative "support/stored_samples"

# Each folder of data/stored has what one release wrote. Every later release must open all of it.
class StoredFormatsTest < CuriumTest
  Dir.glob("#{__dir__}/data/stored/*") do |folder|
    on_each_device "the Marshal dumps and .npy files of #{File.basename(folder)} open whole" do
      StoredSamples.all.each do |name, sample|
        assert_same_array sample, Marshal.load(File.binread("#{folder}/#{name}.marshal")) # rubocop:disable Security/MarshalLoad
        assert_same_array sample, Curium.load("#{folder}/#{name}.npy") unless sample.is_a?(BFloat)
      end
    end
  end

  private

  def assert_same_array(expected, actual)
    assert_equal(*[expected, actual].map { [_1.class, _1.shape, _1.to_binary] })
  end
end
