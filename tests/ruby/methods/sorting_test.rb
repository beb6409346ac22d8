# frozen_string_literal: true

require_relative "../test_helper"

class SortingTest < CuriumTest
  # Either side of each length at which a back end changes its method: per thread, per tile, with merges.
  LENGTHS = [1, 2, 5, 6, 9, 10, 17, 18, 64, 65, 300, 2304, 2305, 4352, 4353, 9000, 20_011].freeze
  FLOAT_EXTREMES = [NAN, -NAN, INFINITY, -INFINITY, 0.0, -0.0].freeze
  INTEGER_EXTREMES = [0, -1, *[7, 15, 31, 63].flat_map { [-(2**_1), (2**_1) - 1] }].freeze

  def setup = @random = ::Random.new(2)

  # Values with many ties, both signs and the type's extremes.
  def sample(type, *shape)
    wide, extremes, unit = FLOATS.include?(type) ? [DFloat, FLOAT_EXTREMES, 0.37] : [Int64, INTEGER_EXTREMES, 1]
    values = Array.new(shape.reduce(:*)) do
      @random.rand(8).zero? ? extremes.sample(random: @random) : @random.rand(-2000..2000) * unit
    end
    wide.cast(values).cast_to(type).reshape(*shape)
  end

  def stable_order(row)
    missing, numbers = row.each_index.partition { row[_1].to_f.nan? }
    numbers.group_by { row[_1] + 0 }.sort_by(&:first).flat_map(&:last) + missing
  end

  def assert_sorts_rows(array)
    rows = array.to_a
    orders = rows.map { stable_order(_1) }

    assert_array Int32, orders, array.argsort
    assert_array array.class, rows.zip(orders).map { |row, order| row.values_at(*order) }, array.sort(axis: 1)
  end

  on_each_device "every type sorts, stably, with NaN last", signatures: false do
    REALS.product([[40, 7], [2, 5000]]).each { |type, shape| assert_sorts_rows sample(type, *shape) }
  end

  on_each_device "rows of any length sort", signatures: false do
    [SFloat, Int64].product(LENGTHS).each { |type, length| assert_sorts_rows sample(type, (5000 / length) + 2, length) }
  end

  on_each_device "long rows sort", signatures: false do
    length = Curium.device.cpu? ? 140_001 : (2**21) + 3
    [[UInt8, 1], [BFloat, 2], [Int32, 1], [DFloat, 2]].each do |type, rows|
      hashed = ((Int64.new(rows, length).seq * 2_654_435_761) >> 9) % 100_003
      array = (hashed - 50_000).cast_to(type)
      sorted = array.sort(axis: 1)
      order = array.sort_index(axis: 1)
      ties = sorted[true, 1..].eq(sorted[true, ..-2])

      assert_equal sorted, array[order]
      assert_predicate (sorted[true, 1..] > sorted[true, ..-2]) | (ties & (order[true, 1..] > order[true, ..-2])), :all?
    end
  end

  on_each_device "sort keeps the sign of zeros and of NaN" do
    sorted = SFloat[1, 0, 3, 0, NAN].copysign(SFloat[1, 1, -1, -1, -1]).sort

    assert_array SFloat, [-3, 0, 0, 1, NAN].map(&:to_f), sorted
    assert_equal [1, 1, 0, 0, 1], sorted.signbit.to_a
  end

  on_each_device "several axes sort as one, and none means all" do
    cube = Int16[[[3, 1], [0, 2]], [[7, -1], [5, 4]]]

    assert_array Int16, [[[-1, 0], [1, 2]], [[3, 4], [5, 7]]], cube.sort
    assert_array Int16, [[[3, -1], [0, 2]], [[7, 1], [5, 4]]], cube.sort(0)
    assert_array Int16, [[[-1, 1], [0, 2]], [[3, 7], [4, 5]]], cube.sort(axis: [2, 0])
    assert_array Int32, [[[5, 1], [2, 3]], [[0, 4], [7, 6]]], cube.sort_index(axis: [2, 0])
  end

  on_each_device "argsort counts along one axis, and sort_index through the array" do
    matrix = DFloat[[3, 1], [0, 2]]

    assert_array Int32, [[1, 0], [0, 1]], matrix.argsort(0)
    assert_array Int32, [2, 1, 3, 0], matrix.argsort(axis: nil)
    assert_array Int32, [[2, 1], [0, 3]], matrix.sort_index(0)
    assert_array Int32, [[1, 2], [3, 0]], matrix.transpose.sort_index
    assert_equal 0, DFloat.cast(3).sort_index
  end

  on_each_device "sort writes in place only when asked" do
    matrix = Int32[[3, 9], [1, 8], [2, 7]]
    doubled = matrix * 2
    matrix.sort[0] = 100
    column = matrix[true, 0].inplace

    assert_same column, column.sort
    assert_equal [[1, 9], [2, 8], [3, 7]], matrix.to_a
    assert_equal [[6, 18], [2, 16], [4, 14]], doubled.to_a
  end

  on_each_device "the median of integers is truncated and does not overflow" do
    assert_array Int8, [110, -1, -2, -128, 0], Int8[[100, 120], [-3, 0], [-3, -2], [-128, -128], [-128, 127]].median(1)
    assert_equal (2**64) - 2, UInt64[(2**64) - 1, (2**64) - 3].median
    assert_array Int32, [[2]], Int32[[9, 1, 2]].median(keepdims: true)
  end

  on_each_device "the median skips NaN unless asked" do
    FLOATS.each do |type|
      rows = type[[3, NAN, 1, 8], [4, 2, NAN, NAN], [NAN] * 4, [1, 2, 4, INFINITY]]

      assert_array type, [3.0, 3.0, NAN, 3.0], rows.median(axis: 1)
      assert_array type, [NAN, NAN, NAN, 3.0], rows.transpose.median(axis: 0, nan: true)
    end
    assert_equal Float::MAX, DFloat[Float::MAX, Float::MAX].median
  end

  on_each_device "percentile interpolates" do
    matrix = Int32[[4, 1, 2], [2, 9, 3]]

    assert_array DFloat, [1.5, 2.5], matrix.percentile(25, axis: 1)
    assert_array Int32, [4, 9], matrix.percentile(100, axis: 1)
    assert_array HFloat, [3.5, 7.0, 2.75], matrix.cast_to(HFloat).percentile(75, axis: 0)
    assert_equal [1.0, 2.5], [matrix.percentile(0), matrix.percentile(50.0)]
    assert_equal [1.5, INFINITY], [DFloat[3, NAN, 1].percentile(25), DFloat[1, INFINITY, INFINITY].percentile(50)]
  end

  on_each_device "percentile interpolates beside an infinity, and across the whole range" do
    found = [[-INFINITY, 2], [2, INFINITY], [-Float::MAX, Float::MAX]].map { DFloat.cast(_1).percentile(50) }

    assert_equal [-INFINITY, INFINITY, 0], found
  end

  on_each_device "bad arguments are refused" do
    assert_error(NArray::DimensionError, /sort: axis 2/) { DFloat[[1]].sort(2) }
    assert_error(NArray::DimensionError, /argsort: axis -1/) { DFloat.cast(1).argsort }
    assert_error(ArgumentError, /percentile: 101 is out of range/) { DFloat[1].percentile(101) }
    assert_error(ArgumentError, /percentile: -?nan/) { DFloat[1].percentile(NAN) }
    assert_raises(FrozenError) { DFloat[2, 1].inplace!.freeze.sort }
    assert_raises(UnallocatedError) { DFloat.new(3).sort }
    %i[sort argsort sort_index median].each do |name|
      assert_error(NArray::ShapeError, /#{name}: .*empty/) { DFloat.new(2, 0).public_send(name) }
      [Bit, DComplex].each { refute_respond_to _1[1], name }
    end
  end
end
