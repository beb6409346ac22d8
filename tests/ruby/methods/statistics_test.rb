# frozen_string_literal: true

require_relative "../test_helper"

class StatisticsTest < CuriumTest
  on_each_device "var, stddev and rms give the type of the parts, or DFloat" do
    { Int8 => DFloat, UInt64 => DFloat, HFloat => HFloat, BFloat => BFloat, SFloat => SFloat, SComplex => SFloat,
      DComplex => DFloat }.each do |type, result|
      array = type[[1, 3, 5], [7, 7, 7]]

      assert_array result, [4, 0], array.var(axis: 1)
      assert_array result, [[2], [0]], array.stddev(-1, keepdims: true)
      assert_array result, [5], array[true, 0..0].rms(0)
    end
    assert_in_delta 0.25, Bit[1, 0, 0, 0].var
    assert_in_delta 2, DComplex[1, Complex(1, 2)].var
  end

  on_each_device "neither a large mean nor a narrow type costs accuracy" do
    assert_in_delta 1, DFloat[1e15, 1e15 + 1, 1e15 + 2].var, 0
    assert_in_delta 1, SFloat[1e6, 1e6 + 1, 1e6 + 2].var, 0
    assert_in_delta 1000, HFloat[-1000, 0, 1000].stddev, 0
    assert_in_delta 2.0**100, BFloat[2.0**100].rms, 0
    assert_in_delta 127, Int8[-127, 127].rms, 0
    assert_in_delta 0, HFloat[300, 300].mulsum(HFloat[300, -300]), 0
  end

  on_each_device "nan: true skips NaN, but not what an infinity causes" do
    array = DFloat[[1, NAN, 3], [1, INFINITY, 3], [NAN, NAN, 1]]

    assert_array DFloat, [2, NAN, NAN], array.var(axis: 1, nan: true)
    assert_predicate array[0, true].var, :nan?
    assert_in_delta 5, DFloat[1, NAN, 7].rms(nan: true)
    assert_array DFloat, [1, INFINITY, 0], array.mulsum(DFloat[1, 1, NAN], axis: 1, nan: true)
  end

  on_each_device "the statistics leave an inplace receiver alone, and refuse an empty one" do
    array = DFloat[1, 2, 6].inplace!
    %i[var stddev rms minmax ptp min_index max_index cov].each do |name|
      array.public_send(name)
      assert_raises(NArray::ShapeError) { DFloat[].public_send(name) }
    end

    assert_in_delta 41, array.mulsum(array)
    assert_array DFloat, [1, 2, 6], array
  end

  on_each_device "var and mulsum store no temporary" do
    array = SFloat.new(100_000).seq.evaluate

    assert_operator growth { [array.var, array.mulsum(array)] }[:allocated_bytes], :<, array.byte_size / 4
  end

  on_each_device "minmax and ptp keep the type" do
    assert_equal [-1.0, 3.0], DFloat[3, NAN, -1].minmax
    assert_equal [[1, 2], [3, 9]], Int8[[1, 9], [3, 2]].minmax(axis: 0).map(&:to_a)
    assert_array Int8, [8, -56], Int8[[1, 9], [100, -100]].ptp(1)
    assert_predicate DFloat[1, NAN].ptp(nan: true), :nan?
  end

  on_each_device "max_index and min_index are flat along any axes" do
    array = Int32.cast(Array(0...24).shuffle(random: Random.new(1))).reshape(4, 3, 2).transpose
    [[0], [1], [-1], [2, 0], [0, 1], [1, 2]].each do |axes|
      assert_equal array.max(*axes), array[array.max_index(*axes)]
      assert_equal array.min(axis: axes, keepdims: true), array[array.min_index(axis: axes, keepdims: true)]
    end
    assert_equal 1, DFloat[1, 5, NAN, 5].max_index
    assert_equal 2, DFloat[1, 5, NAN, 5].min_index(0, nan: true)
  end

  on_each_device "mulsum counts its axes in the product" do
    [-1, 1, (1..), [-1]].each { assert_array DFloat, [3, -1], DFloat[1, 2].mulsum(DFloat[[1, 1], [1, -1]], axis: _1) }
  end

  on_each_device "mulsum promotes, broadcasts and wraps" do
    assert_array Int8, [-56], Int8[[100, 100]].mulsum(Int8[1, 1], axis: 1)
    assert_array DFloat, [[2, 3]], Int8[[1, 2], [3, 4]].mulsum(DFloat[0.5], 0, keepdims: true)
    assert_equal Complex(-1, 0), DComplex[Complex(0, 1)].then { _1.mulsum(_1) }
  end

  on_each_device "cov takes rows as variables, with weights as repeats" do
    rows = Int32[[1, 2, 6], [3, 1, 2]]
    repeated = Int32[[1, 2, 2, 6], [3, 1, 1, 2]]

    assert_array DFloat, [[7, -0.5], [-0.5, 1]], rows.cov
    assert_equal rows.cov, rows[0, true].cov(rows[1, true])
    assert_in_delta 0, (rows.cov(fweights: [1, 2, 1]) - repeated.cov).abs.max, 1e-14
    assert_in_delta 0, (rows.cov(aweights: [3, 3, 3]) - rows.cov).abs.max, 1e-14
    assert_array HFloat, [[40_000]], HFloat[[-200, 200]].cov(ddof: 0)
  end

  on_each_device "cov works in a type that holds its sums" do
    expected = DFloat[1, 2, 4].cov(aweights: [5.0, 6.0, 7.0])
    found = [[50_000, 60_000, 70_000], UInt8[50, 60, 70]].map { DFloat[1, 2, 4].cov(aweights: _1) }

    assert_close [expected] * 2, found, 1e-14
    assert_close [200 / 3.0], [(Int32[0, 10, 20] + 1_700_000_000).cov(fweights: [1, 2, 1])], 1e-14
    assert_close [0.125, 60_000 / 899.0], [BFloat[100, 100.5].cov, HFloat[300, 310, 320].cov(fweights: [300] * 3)], 1e-6
  end

  on_each_device "cov refuses bad weights" do
    rows = DFloat[[1, 2], [3, 1]]

    assert_error(ArgumentError, /shape \[1\], not \[2\]/) { rows.cov(aweights: [1]) }
    assert_error(ArgumentError, /negative/) { rows.cov(aweights: [1, -1]) }
    assert_error(ArgumentError, /fraction/) { rows.cov(fweights: [1, 0.5]) }
    assert_error(ArgumentError, /ddof is 2/) { rows.cov(ddof: 2) }
  end
end
