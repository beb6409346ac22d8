# frozen_string_literal: true

require_relative "../test_helper"

# What becomes of a Ruby number, a list or nil beside an array.
class OperandsTest < CuriumTest
  on_each_device "an Integer keeps its value" do
    assert_array UInt8, [0], UInt8[200] / 300
    assert_array UInt8, [150], 300 / UInt8[2]
    assert_array UInt8, [0], UInt8[1] << 256
    assert_array Int8, [1, -1], Int8[1, -1]**129
    assert_array Int8, [0], Int8[100] / UInt8[200]
    assert_equal [[0], [200]], UInt8[200].divmod(300).map(&:to_a)
    assert_array UInt8, [0, 0], UInt8[200, 100].tap { _1.inplace / 300 }
  end

  on_each_device "an exponent keeps its sign and its parity" do
    assert_array SFloat, [-1], SFloat[-1]**16_777_217
    assert_array SFloat, [-1], SFloat[-1]**Int32[16_777_217]
    assert_array DFloat, [-1, -1], DFloat[-1, -1]**Int64[(2**53) + 1, -(2**53) - 1]
    assert_array Int32, [1, -1, 0], Int32[1, -1, 2]**-3
    assert_array UInt8, [0], UInt8[3]**-2
    [-> { Int32[0]**-1 }, -> { UInt8[0]**-1 }, -> { 0**Int32[1, -1] }].each { assert_raises(ZeroDivisionError, &_1) }
  end

  on_each_device "a list keeps its fractions" do
    counts = Int32[1, 2, 3]

    assert_equal [3.0] * 4,
                 [counts.dot([0.5] * 3), counts.mulsum([0.5] * 3), counts.inner([0.5] * 3), counts.mulsum(0.5)]
    refute_operator Int32[1, 2], :==, [1.5, 2.5]
    assert_array DFloat, [0.5, 2, 4.5], counts * [0.5, 1, 1.5]
    assert_array DFloat, [1, 1.5, 2], counts.poly(0.5, 0.5)
    assert_array DFloat, [1, 2, 3, 0.5], counts.append([0.5])
    assert_array DFloat, [0.5, 1, 2, 3], counts.insert(0, 0.5)
    assert_array Int32, [1, 300], UInt8[1].concatenate(Int32[300])
    assert_array Int32, [2, 2, 3], counts.scatter_add([0, 0], [0.5, 0.5])
  end

  on_each_device "a list has no width" do
    assert_array SFloat, [0.5, 0], SFloat[1, 0] * [0.5, 1e300]
    assert_array SComplex, [2i], SFloat[2] * [1i]
    assert_array UInt8, [0, 100], UInt8[200, 200] / [300, 2]
    assert_array HFloat, HFloat[1000].to_a, HFloat[[0.01, 0]].dot([100_000.0, 1]).round
  end

  on_each_device "a 16-bit float is rounded once" do
    assert_equal HFloat[0.03], HFloat[3000] / 100_000
    assert_equal HFloat[100.0 / 3], 100_000 / HFloat[3000]
    assert_equal "-0.0", (HFloat[0] * -1e9)[0].to_s
    assert_equal BFloat[-0.001], BFloat[1000] - 1000.001
    assert_equal HFloat[100_000 * HFloat[0.01][0]], HFloat[0.01] * Int32[100_000]
    values = HFloat.new(500).seq(1, 0.013)

    assert_equal (values.cast_to(DFloat)**3).cast_to(HFloat), values**3
  end

  on_each_device "a number that is read from 16-bit floats is not rounded to them" do
    ones = HFloat.ones(100_000)

    assert_equal [100_000.0] * 4, [ones.sum, ones.kahan_sum, ones.dot(ones), ones.mulsum(ones)]
    assert_equal [120_000.0, 2048.5, 90_000.0],
                 [HFloat[-60_000, 60_000].ptp, HFloat[2047, 2050].median, HFloat[300, 300].prod]
    assert_equal [2e6, 257.0], [HFloat[0, 2000].var, BFloat[256, 1, NAN].sum(nan: true)]
    assert_array HFloat, [INFINITY], ones.sum(keepdims: true)
  end

  on_each_device "a long Integer is rounded once" do
    number = (2**60) + (2**52) + 1
    casts = [Int64[number].cast_to(BFloat), UInt64[number].cast_to(BFloat), BFloat[number], BFloat.new(1).fill(number)]

    assert_equal([(2**60) + (2**53)] * 4, casts.map { _1[0] })
    assert_equal(-(2**60) - (2**53), Int64[-number].cast_to(BFloat)[0])
    assert_equal [(2**70) + (2**47)] * 2, [SFloat[(2**70) + (2**46) + 1][0], SFloat.cast((2**70) + (2**46) + 1).extract]
  end

  on_each_device "nil is no operand", signatures: false do
    a = DFloat[1]
    calls = [-> { DFloat.maximum(a, nil) }, -> { NMath.hypot(a, nil) }, -> { Curium.where(a > 0, a, nil) },
             -> { a.dot(nil) }, -> { a.outer(nil) }, -> { a.kron(nil) }, -> { a.poly(1, nil) }, -> { a.append(nil) },
             -> { a.scatter_add([0], nil) }]

    calls.each { assert_raises(TypeError, &_1) }
  end

  on_each_device "nil is a row of zeros in a store", signatures: false do
    [Int32, DFloat].each { assert_array _1, [[0, 0], [7, 8]], _1.ones(2, 2).store([nil, [7, 8]]) }
  end

  on_each_device "an empty result keeps its shape" do
    empty = DFloat.zeros(0, 3)
    results = [empty + 1, 1 - empty, -empty, empty > 0, NMath.exp(empty), empty.clip(0, 1), empty.poly(1, 2),
               empty + empty,
               Curium.where(empty > 0, empty, 1), DFloat.maximum(empty, 0), empty.inplace * 2]

    assert_equal [[0, 3]], results.map(&:shape).uniq
    assert_equal [0, 2], empty.diff.shape
  end

  on_each_device "a list or a bound with fractions does not lose a write in place" do
    assert_array Int32, [10, 24], Int32[4, 8].tap { _1.inplace * [2.5, 3.0] }
    assert_array UInt8, [1, 127], UInt8[1, 200].tap { _1.inplace.clip(0, 127.5) }
  end
end
