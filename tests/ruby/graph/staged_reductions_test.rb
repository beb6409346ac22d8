# frozen_string_literal: true

require_relative "../support/beside_the_cpu"

# A GPU makes two passes of a large reduction whose axes alternate with the kept ones.
class StagedReductionsTest < BesideTheCpu
  CASES = [[[700, 512, 3], [1]], [[700, 512, 3], [0, 2]], [[9, 200, 200, 3], [1, 2]], [[40, 600, 7, 7], [0, 2, 3]],
           [[70, 5, 1000, 3], [0, 2]], [[60, 9, 700, 3], [1, 3]], [[700, 511, 3], [1]]].freeze

  [*WIDTHS_OF_TYPES, SComplex].each do |type|
    on_gpu "#{type} is summed over axes that alternate with the others", signatures: false do
      CASES.each { |shape, axis| assert_as_on_cpu(type, shape) { _1.sum(axis:) } }
    end
  end

  on_gpu "extremes, counts and positions are found over such axes, of views too", signatures: false do
    CASES.first(4).each do |shape, axis|
      assert_as_on_cpu(Int8, shape) { _1.reverse(0).min(axis:, keepdims: true) }
      assert_as_on_cpu(SFloat, shape) { (_1 * _1[0, false]).max(axis:) }
      assert_as_on_cpu(Bit, shape) { _1.count_true(axis:) }
      assert_as_on_cpu(SFloat, shape) { _1.transpose.max_index(axis: axis.map { |number| -1 - number }) }
    end
  end

  on_gpu "the first pass rounds nothing to the array's type", signatures: false do
    CASES.first(2).product(%i[sum mean]) do |(shape, axis), name|
      x = SFloat.new(shape).rand(-1, 1).evaluate
      result = nil

      assert_operator growth { result = x.public_send(name, axis:).evaluate }[:launches], :>, 1
      assert_close DFloat.cast(x.to("cpu")).public_send(name, axis:).to_a.flatten, result.to_a.flatten, 2.0**-23
    end
  end

  on_gpu "the first pass overflows nothing, however great its elements", signatures: false do
    [UInt8, Int16, UInt16].product([32_768, 40_000]) do |type, count|
      sums = type.new(count, 20, 3).fill(type::MAX).evaluate.sum(axis: [0, 2])

      assert_equal [type::MAX * count * 3] * 20, sums.to_a
    end
  end

  on_gpu "rows of bytes with gaps between them are summed, all or some", signatures: false do
    [Int8, Bit].product([[[11_000, 101], nil], [[30, 400, 101], [1, 2]], [[30, 40_001], nil]]) do |type, (shape, axis)|
      assert_as_on_cpu(type, shape) { _1[false, 2..].send(type == Bit ? :count_true : :sum, axis:, keepdims: true) }
    end
  end

  on_gpu "a mean is divided once", signatures: false do
    [[[1000, 1000, 3], [1]], [[1000, 501, 3], [0, 2]]].each do |shape, axis|
      assert_as_on_cpu(Int32, shape) { _1.mean(axis:) }
    end
  end

  on_gpu "the first pass of a vast expression leaves little" do
    points = small_numbers(SFloat, [2**16, 3]).to(Curium.device)
    sums = nil
    bytes = growth { sums = (points[true, :new, true] - points[:new, true, true]).sum(axis: 1).evaluate }

    assert_operator bytes[:allocated_bytes], :<, 33 << 20
    assert_equal (points * (2**16)) - points.sum(axis: 0), sums
  end

  on_each_device "the mean of many small integers is their exact sum over their count", signatures: false do
    [Bit, Int8, UInt16].product([0, 1, nil]) do |type, axis|
      source = small_numbers(type, [1030, 1027])
      expected = DFloat.cast(source).mean(axis:, keepdims: true).to_a

      assert_array DFloat, expected, source.to(Curium.device).mean(axis:, keepdims: true)
    end
  end
end
