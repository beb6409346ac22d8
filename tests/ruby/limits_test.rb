# frozen_string_literal: true

require_relative "test_helper"

# The limits that docs/guarantees.md states.
class LimitsTest < CuriumTest
  # Each takes a Ruby Array as elements.
  TAKERS = [
    -> { DFloat.cast(_1) }, -> { NArray.cast(_1) }, -> { Bit.cast(_1) }, -> { NArray.new_like(_1) },
    -> { DFloat[1, 2] + _1 }, -> { DFloat[1, 2][_1] }, -> { DFloat[1, 2].store(_1) }, -> { DFloat[1].dot(_1) },
    -> { NMath.sin(_1) }, -> { NArray.concatenate([_1]) }, -> { Linalg.inv(_1) }
  ].freeze

  on_each_device "32 axes work in every family, and 33 are refused" do
    array = Int32.cast(nest([[2, 1], [4, 3]], 30))
    results = [array.transpose + 1, array.sum(-1), array.cumsum(-1), array.sort(axis: -1), array[false, [1]]]

    assert_equal [[3, 5, 2, 4], [3, 7], [2, 3, 4, 7], [1, 2, 3, 4], [1, 3]], results.map { _1.to_a.flatten }
    [-> { array.expand_dims(0) }, -> { array[:new, false] }, -> { array.reshape(1, *array.shape) },
     -> { array.broadcast_to(2, *array.shape) }].each { assert_error(ArgumentError, /33 axes/, &_1) }
  end

  on_each_device "an array may have 2^50 elements, and no more" do
    assert_equal (2**50) - 1, Int64.new(2**50).seq[-1..].max
    assert_error(ArgumentError, /too large/) { Int8.zeros((2**50) + 1) }
  end

  on_each_device "an Array that is nested too deeply, or contains itself, is refused", signatures: false do
    circles = [[], [1], [[1]], [DFloat[1]]].map { _1 << _1 }
    [nest([1], 32), nest([1], 100_000), [1, nest([1], 32)], *circles].product(TAKERS) do |rows, taker|
      assert_error(ArgumentError, /contains itself, or is nested more than 32 deep/) { taker[rows] }
    end
  end

  on_each_device "a small Array that stands for too many elements is refused", signatures: false do
    shared = 20.times.reduce([1]) { |rows, _| [rows] * 4 }
    ragged = [Array.new(70_000, 1), *Array.new(70_000, [1])]
    [shared, [1, shared], [0..(2**40)], ragged].product(TAKERS) do |rows, taker|
      assert_error(ArgumentError, /more than 4294967296 elements/) { taker[rows] }
    end
  end

  private

  def nest(rows, levels) = levels.times.reduce(rows) { |inner, _| [inner] }
end
