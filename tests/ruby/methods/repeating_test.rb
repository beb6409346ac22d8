# frozen_string_literal: true

require_relative "../test_helper"

class RepeatingTest < CuriumTest
  on_each_device "tile repeats the whole array" do
    assert_array Int8, [[1, 2, 1, 2], [3, 4, 3, 4]], Int8[[1, 3], [2, 4]].transpose.tile(2)
    assert_array Bit, [[1, 0], [1, 0]], Bit[1, 0].tile(2, 1)
    assert_error(ArgumentError, /count 0/) { Int8[1].tile(0) }
  end

  on_each_device "repeat repeats each element" do
    array = Int8[[1, 2], [3, 4]]

    assert_array Int8, [1, 1, 2, 2, 3, 3, 4, 4], array.repeat(2)
    assert_array Int8, [[1, 2], [1, 2], [3, 4], [3, 4]], array.repeat(2, axis: -2)
    assert_raises(ArgumentError) { array.repeat(1.5) }
  end

  on_each_device "repeat takes a count for each position" do
    array = Int8[[1, 2, 3]]

    assert_array Int8, [[1, 1, 3]], array.repeat([2, 0, 1], axis: 1)
    assert_array Int8, [2, 2], array.repeat(UInt8[0, 2, 0])
    assert_empty array.repeat([0, 0, 0])
    [[1, 1], [1, -1, 1], [1, 0.5, 1]].each { |counts| assert_raises(ArgumentError) { array.repeat(counts) } }
  end

  on_each_device "each is one pass, into an array that can be written" do
    array = SFloat.new(30, 40).seq.evaluate
    [-> { array.tile(2, 3) }, -> { array.repeat(3, axis: 1) }].each do |repetition|
      assert_equal 1, growth { repetition.call.evaluate }[:launches]
      assert_in_delta 1, repetition.call.tap { _1[0] = 1 }[0]
    end
  end
end
