# frozen_string_literal: true

require_relative "../test_helper"

class JoiningTest < CuriumTest
  on_each_device "NArray.concatenate and a receiver promote, and a type casts" do
    assert_array SFloat, [1, 2, 0.5], NArray.concatenate([Int8[1, 2], SFloat[0.5]])
    assert_array Int8, [1, 2, 3], Int8.concatenate([DFloat[1.5], [2], 3])
    assert_array DFloat, [[1, 2], [3.5, 4]], Int8[[1, 2]].concatenate(DFloat[3.5, 4])
    assert_array Bit, [[1, 0, 1]], Bit[[1]].concatenate(Bit.zeros(1, 0), Bit[[0], [1]].transpose, axis: -1)
  end

  on_each_device "concatenate computes each part straight into its place" do
    part = DFloat.new(1000).seq.evaluate
    grown = growth { NArray.concatenate([part * 2, part + 1]).evaluate }

    assert_equal 2, grown[:launches]
    assert_operator grown[:allocated_bytes], :<, 3 * part.byte_size
  end

  on_each_device "concatenate names what does not fit" do
    array = DFloat.zeros(2, 2)

    assert_error(NArray::ShapeError, /\[2,2\] and \[2,3\]/) { array.concatenate(DFloat.zeros(2, 3)) }
    assert_error(NArray::ShapeError, /more axes/) { array.concatenate(DFloat.zeros(1, 2, 2)) }
    assert_error(ArgumentError, /axis 2/) { NArray.concatenate([array], axis: 2) }
    assert_error(TypeError, /"a"/) { array.concatenate("a") }
    assert_raises(ArgumentError) { NArray.concatenate([]) }
  end

  on_each_device "the stacks give vectors their axes" do
    parts = [Int32[1, 2], [3, 4]]

    assert_array Int32, [[1, 2], [3, 4]], NArray.vstack(parts)
    assert_array Int32, [1, 2, 3, 4], NArray.hstack(parts)
    assert_array Int32, [[1, 3], [2, 4]], NArray.column_stack(parts)
    assert_array Int32, [[[1, 3], [2, 4]]], NArray.dstack(parts)
    assert_array DFloat, [[1, 2]], DFloat.hstack([[[1]], [[2]]])
  end

  on_each_device "append and delete flatten unless they are given an axis" do
    array = Int32[[1, 2, 3], [4, 5, 6]]

    assert_array Int32, [1, 2, 3, 4, 5, 6, 7], array.append(7)
    assert_array Int32, [[1, 2, 3, 7], [4, 5, 6, 8]], array.append([[7], [8]], axis: 1)
    assert_array Int32, [1, 4, 5, 6], array.delete(1..2)
    assert_array Int32, [[2], [5]], array.delete([0, -1, 0], -1)
    assert_raises(NArray::DimensionError) { array.append([7, 8, 9], axis: 0) }
    assert_raises(IndexError) { array.delete(6) }
  end

  on_each_device "insert puts a run of values before one position" do
    array = Int32[[1, 2], [3, 4]]

    assert_array Int32, [1, 8, 9, 2, 3, 4], array.insert(1, [8, 9])
    assert_array Int32, [[1, 8, 2], [3, 9, 4]], array.insert(1, [8, 9], axis: 1)
    assert_array Int32, [[1, 2], [3, 4], [0, 0]], array.insert(2, 0, axis: 0)
    assert_raises(IndexError) { array.insert(5, 0) }
  end

  on_each_device "insert puts one value before each of several positions, in their order" do
    assert_array Int32, [8, 1, 2, 7, 9], Int32[1, 2].insert([2, 0, 2], [7, 8, 9])
  end

  on_each_device "split gives views, the longer ones first" do
    array = Int32.new(5).seq
    array.split(2).last.fill(9)

    assert_equal [[0, 1], [2, 9], [9]], array.split(3).map(&:to_a)
    assert_equal [[0], [], [1, 2, 9], [9], []], array.split([1, 1, -1, 8]).map(&:to_a)
    assert_equal [[[[0]]], [[[1]]]], Int32[[[0, 1]]].dsplit(Int32[1]).map(&:to_a)
    assert_equal([[1, 4], [2, 2]], %i[vsplit hsplit].map { Bit.zeros(2, 4).public_send(_1, 2).first.shape })
    [0.5, [[1]], ["1"]].each { |cuts| assert_raises(TypeError) { array.split(cuts) } }
  end
end
