# frozen_string_literal: true

require_relative "../test_helper"

class ComparisonTest < CuriumTest
  on_each_device "comparisons go by value" do
    assert_equal [[1]] * 3, [UInt8[200] < 300, Int8[1] < UInt8[200], 300 > UInt8[200]].map(&:to_a) # rubocop:disable Style/YodaCondition
    assert_equal [[0]] * 4,
                 [Int64[(2**53) + 1].eq(2.0**53), SFloat[2**24].eq((2**24) + 1), Bit[1].eq(2),
                  Bit[1].eq(Int8[2])].map(&:to_a)
    assert_equal [[1]] * 3,
                 [UInt64[UInt64::MAX] < 2**64, DFloat[2.0**200] < (2**200) + 1,
                  DFloat[DFloat::MAX] < 10**400].map(&:to_a)
    assert_equal [0, 1], DComplex[2**53, 2i].eq(Int64[(2**53) + 1, 0]).to_a.take(1) + SComplex[2i].ne(1e-60 + 2i).to_a
  end

  on_each_device "a Float names the element that it rounds to, but never 0 or infinity" do
    assert_equal [[1]] * 4,
                 [SFloat[0.1].eq(0.1), HFloat[0.1].eq(0.1), HFloat[0.1].eq([0.1]), SComplex[0.1i].eq(0.1i)].map(&:to_a)
    assert_equal [[1]] * 3, [HFloat[0] < 1e-10, HFloat[INFINITY] > 1e9, SFloat[0] < [1e-60]].map(&:to_a)
  end

  on_each_device "nothing is nearly equal for being huge" do
    assert_equal [0, 0, 1], DFloat[INFINITY, 1.7e308, 1.7e308].nearly_eq(DFloat[1, 1e308, 1.7e308.next_float]).to_a
  end

  on_each_device "== goes by value" do
    refute_equal Int8[-56], UInt8[200]
    refute_operator UInt8[44], :==, [300]
    refute_operator UInt8.cast(44), :==, 300
    refute_operator Int64[2**53, 1], :==, [(2**53) + 1, 1.0]
    assert_operator Int64[(2**53) + 1, 1], :==, [(2**53) + 1, 1.0]
    assert_operator SFloat[0.1, 2], :==, [0.1, 2]
  end

  on_each_device "clip goes by value" do
    assert_array UInt8, [200], UInt8[200].clip(0, 256)
    assert_array UInt8, [0, 200], UInt8[0, 200].clip(-(2**70), INFINITY)
    assert_array Int8, [-100, 100], Int8[-100, 100].clip(nil, UInt8[200, 200])
    assert_array DFloat, [1.5, 2, 2.5], Int32[1, 2, 3].clip(1.5, 2.5)
    assert_array HFloat, [5, INFINITY], HFloat[5, INFINITY].clip(-1e9, 1e9)
    assert_raises(NArray::OperationError) { UInt8[1].clip(300, 100) }
  end

  on_each_device "minimum and maximum go by value" do
    assert_array UInt8, [200], UInt8.minimum(UInt8[200], 300)
    assert_array UInt8, [200], UInt8.maximum(-1, UInt8[200])
    assert_array Int8, [1], Int8.minimum(Int8[1], UInt8[200])
    assert_array Int32, [200], Int32.maximum(Int8[1], UInt8[200])
    assert_array Int32, [-3, 4], Int32.maximum(Int32[-3, 2], DFloat[NAN, 4.5])
    assert_array Int64, [-1], Int64.minimum(Int64[-1], UInt64[UInt64::MAX])
  end

  on_each_device "searchsorted goes by value" do
    big = 2**53

    assert_equal [1, 2], %i[left right].map { Int64[big - 1, big, big + 1].searchsorted(big.to_f, side: _1) }
    assert_equal [1, 3, 0, 3], Int64[big - 1, big, big + 1].searchsorted(DFloat[big, NAN, -1e30, 1e30]).to_a
    assert_equal [2, 0], [SFloat[1, 2**24].searchsorted((2**24) + 1), UInt8[0, 255].searchsorted(-(2**70))]
    assert_equal [1, 0], DFloat[big, big + 2].searchsorted(Int64[big + 1, big]).to_a
    assert_equal [0, 1], UInt64[0, 2**63].searchsorted([-1, 2**62]).to_a
    assert_equal [2], Int64[1, 2].searchsorted(UInt64[2**63]).to_a
    assert_equal [0], SFloat[0.7].searchsorted([0.7]).to_a
  end

  on_each_device "bin edges go by value" do
    halves = HFloat.new(2048).seq

    assert_equal [1] * 2048, halves.histogram(bins: (0..2048).map { _1 - 0.5 }).first.to_a
    assert_equal [1] * 2048, halves.histogram(bins: 2048, range: -0.5..2047.5).first.to_a
    assert_equal [1, 1], Int64[2**53, (2**53) + 1].histogram(bins: [2**53, (2**53) + 1, (2**53) + 2]).first.to_a
    assert_equal [0], HFloat[1024].histogram(bins: [1024.5, 2000]).first.to_a
    assert_equal [1], HFloat[0.3].histogram(bins: [0, 0.3]).first.to_a
    assert_equal 2, Int64[0, (2**53) + 1].histogram.first.sum
  end
end
