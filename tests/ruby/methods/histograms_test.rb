# frozen_string_literal: true

require_relative "../test_helper"

class HistogramsTest < CuriumTest
  on_each_device "bincount counts along the last axis" do
    INTEGERS.each { assert_array UInt32, [0, 1, 2], _1[1, 2, 2].bincount }

    assert_array UInt32, [[0, 1, 2, 0], [2, 1, 0, 0]], Int32[[1, 2, 2], [0, 0, 1]].bincount(minlength: 4)
    assert_equal [256], UInt8[255].bincount(minlength: 3).shape
  end

  on_each_device "bincount sums weights, which broadcast" do
    assert_array SFloat, [0.0, 1.0, 5.0], Int8[1, 2, 2].bincount(SFloat[1, 2, 3])
    assert_array DFloat, [[0.0, 1.0, 5.0], [3.0, 3.0, 0.0]], Int32[[1, 2, 2], [0, 0, 1]].bincount([1, 2, 3])
    assert_array DFloat, [[0.0, 1.0, 5.0], [0.0, 4.0, 11.0]], Int32[1, 2, 2].bincount(Int32[[1, 2, 3], [4, 5, 6]])
  end

  on_each_device "bincount loses no count, in few bins or many" do
    assert_array UInt32, [100_001, 100_000, 100_000], (Int32.new(300_001).seq % 3).bincount
    [8192, 8193].each { assert_equal UInt32.new(_1).fill(9), (Int32.new(9 * _1).seq % _1).cast_to(Int16).bincount }
  end

  on_each_device "bincount refuses bad arguments" do
    assert_error(ArgumentError, /one is -2/) { Int32[1, -2].bincount }
    assert_error(ArgumentError, /-1, is negative/) { Int32[1].bincount(minlength: -1) }
    assert_error(ArgumentError, /18446744073709551615 is too large/) { UInt64[(2**64) - 1].bincount }
    assert_error(NArray::ShapeError, /\[2\] and weights of shape \[1\]/) { Int32[1, 2].bincount([1]) }
    assert_error(NArray::ShapeError, /empty/) { Int32.new(0).bincount }
    assert_error(NArray::DimensionError, /need an axis/) { Int32.cast(2).bincount }
    assert_raises(NArray::CastError) { Int32[1].bincount(DComplex[1]) }
  end

  on_each_device "histogram spans the elements with even bins" do
    REALS.each do |type|
      counts, edges = type[[1, 2, 2], [3, 8, 9]].histogram(bins: 4)

      assert_array Int64, [3, 1, 0, 2], counts
      assert_array DFloat, [1.0, 3.0, 5.0, 7.0, 9.0], edges
    end
  end

  on_each_device "histogram leaves out NaN and what lies beyond its range" do
    samples = DFloat[-1, 0, 0.5, 1, 1.5, NAN, INFINITY]

    assert_equal [[1, 2], [0, 0.5, 1]], samples.histogram(bins: 2, range: 0..1).map(&:to_a)
    assert_equal [2, 3], samples[..-2].histogram(bins: 2).first.to_a
  end

  on_each_device "histogram counts an element that equals a bound in its own type" do
    assert_equal [1, 2], SFloat[0.7, 0.85, 0.9].histogram(bins: 2, range: 0.7..0.9).first.to_a
    assert_equal [1, 2], SFloat[0.1, 0.2, 0.3].histogram(bins: [0.1, 0.2, 0.3]).first.to_a
  end

  on_each_device "histogram takes edges and weights" do
    samples = Int32[1, 2, 2, 10, 11]

    assert_equal [[1, 0, 3], [0, 2, 2, 10]], samples.histogram(bins: [0, 2, 2, 10]).map(&:to_a)
    assert_array DFloat, [0.5, 7.0], samples.histogram(bins: SFloat[0, 1.5, 10], weights: [0.5, 1, 2, 4, 8]).first
    assert_array SFloat, [5.0], samples.histogram(bins: 1, range: [1, 11], weights: SFloat.ones(5)).first
  end

  on_each_device "histogram of equal elements and of none" do
    assert_equal [[0, 2], [2.5, 3, 3.5]], Int8[3, 3].histogram(bins: 2).map(&:to_a)
    assert_equal [[0, 0], [0, 0.5, 1]], DFloat.new(0).histogram(bins: 2).map(&:to_a)
  end

  on_each_device "histogram refuses bad arguments" do
    samples = DFloat[1, INFINITY]

    assert_error(ArgumentError, /at least one bin, not 0/) { samples.histogram(bins: 0) }
    assert_error(ArgumentError, /\[1.0, Infinity\] is no finite/) { samples.histogram }
    assert_error(ArgumentError, /\[2, 1\] is no finite, ascending/) { samples.histogram(range: 2..1) }
    assert_error(ArgumentError, /3 is followed by 2/) { samples.histogram(bins: [1, 3, 2]) }
    assert_error(NArray::ShapeError, /edges have shape \[1\]/) { samples.histogram(bins: [1]) }
    assert_error(NArray::ShapeError, /weights of shape \[1\]/) { samples.histogram(bins: [0, 1], weights: [1]) }
  end
end
