# frozen_string_literal: true

require_relative "../test_helper"

class ManipulationTest < CuriumTest
  on_each_device "broadcast_to repeats the elements without copying them" do
    row = Int32[1, 2, 3]
    wide = row.broadcast_to(2, 3)
    row[0] = 9

    assert_array Int32, [[9, 2, 3], [9, 2, 3]], wide
    assert_array Int32, [[3, 3], [9, 9]], row[[2, 0], :new].broadcast_to([2, 2])
    assert_error(NArray::ShapeError, /\[3\] does not broadcast to \[2,2\]/) { row.broadcast_to(2, 2) }
    assert_raises(NArray::ShapeError) { row[:new, true].broadcast_to(3) }
  end

  on_each_device "a broadcast and its views refuse writes, and its copies take them" do
    wide = Int32[1, 2].broadcast_to(2, 2)

    assert_predicate wide, :frozen?
    assert_raises(FrozenError) { wide[0, 0] = 5 }
    assert_raises(FrozenError) { wide[0, true].fill(5) }
    assert_raises(FrozenError) { wide.inplace + 1 }
    assert_array Int32, [[5, 2], [1, 2]], wide.dup.tap { _1[0, 0] = 5 }
  end

  on_each_device "squeeze drops axes of length 1, and writes through" do
    array = DFloat.new(1, 2, 1).seq
    array.squeeze[1] = 7

    assert_array DFloat, [[0, 7]], array.squeeze(-1)
    assert_equal [2], array.squeeze(axis: [0, 2]).shape
    assert_error(NArray::ShapeError, /axis 1 of shape \[1,2,1\]/) { array.squeeze(1) }
    assert_raises(NArray::DimensionError) { array.squeeze(3) }
  end

  on_each_device "roll rotates as Array does, by any shift" do
    [*-7..7, -2**63, (2**63) - 1].each do |shift|
      assert_array Int16, [0, 1, 2, 3, 4].rotate(-shift % 5), Int16.new(5).seq.roll(shift)
    end
  end

  on_each_device "roll takes one axis, several or none, of any view" do
    array = Int32[[5, 2], [4, 1], [3, 0]].transpose.reverse

    assert_array Int32, [[2, 0, 1], [5, 3, 4]], array.roll(1, axis: -1)
    assert_array Int32, [[4, 5, 3], [1, 2, 0]], array.roll([1, -1], [0, 1])
    assert_array Int32, [[5, 3, 4], [2, 0, 1]], array.roll(1, axis: [0, 1])
    assert_array Int32, [[5, 0, 1], [2, 3, 4]], array.roll(1)
    assert_array Int32, [1, 5, 0], array[[5, 0, 1]].roll(1, axis: 0)
    assert_equal [0, 3], Int32.zeros(0, 3).roll(1, axis: 0).shape
    assert_raises(ArgumentError) { array.roll([1, 2, 3], axis: [0, 1]) }
    assert_raises(NArray::DimensionError) { array.roll(1, axis: 2) }
  end

  on_each_device "a stencil of rolls is one launch, and keeps the values it was built from", signatures: false do
    field = DFloat.new(4, 4).seq.evaluate
    stencil = field.roll(1, axis: 0) + field.roll(-1, axis: 1)

    assert_equal 1, growth { stencil.evaluate }[:launches]
    rolled = field.roll(1)
    field.fill(0)

    assert_array DFloat, [13, 15, 17, 15], stencil[0, true]
    assert_in_delta 15, rolled[0]
  end

  on_each_device "pad has each of NumPy's modes, wider than the array too" do
    { constant: [0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0, 0], edge: [1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3, 3],
      reflect: [1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3, 2], symmetric: [3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1, 2],
      wrap: [3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2] }.each do |mode, padded|
      assert_array HFloat, padded, HFloat[3, 2, 1].reverse.pad([4, 5], mode:)
      assert_array Int8, [7, 7, 7], Int8[7].pad(1, mode.to_s, constant_values: 7)
    end
  end

  on_each_device "pad takes widths for each axis" do
    array = Int32[[1, 2], [3, 4]]

    assert_array Int32, [[9, 9, 9], [1, 2, 9], [3, 4, 9]], array.pad([[1, 0], [0, 1]], constant_values: 9)
    assert_array Int32, [[4, 3, 4], [2, 1, 2], [4, 3, 4]], array.pad([1, 0], mode: :wrap)
    assert_array Bit, [1, 0, 1], Bit[0].pad(1, constant_values: true)
    assert_array DFloat, [0, 0], DFloat[].pad(1)
  end

  on_each_device "pad refuses bad widths and modes" do
    array = Int32[[1, 2], [3, 4]]

    assert_error(ArgumentError, /negative/) { array.pad(-1) }
    assert_error(ArgumentError, /too large/) { array.pad(2**62) }
    assert_error(ArgumentError, /one for each axis/) { array.pad([[1, 1]] * 3) }
    assert_error(ArgumentError, /not a width/) { array.pad([1, 2, 3]) }
    assert_error(ArgumentError, /:mean is none of/) { array.pad(1, mode: :mean) }
    assert_error(NArray::ShapeError, /no element to repeat/) { DFloat[].pad(1, mode: :edge) }
  end
end
