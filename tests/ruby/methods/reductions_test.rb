# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/element_model"

class ReductionsTest < CuriumTest
  MODELS = { sum: :sum.to_proc, prod: ->(group) { group.reduce(:*) }, mean: ->(group) { group.sum / group.size.to_f },
             min: :min.to_proc, max: :max.to_proc,
             argmin: ->(group) { group.index(group.min) }, argmax: ->(group) { group.index(group.max) } }.freeze

  LAYOUTS = {
    "contiguous" => ->(cube) { cube },
    "transposed" => ->(cube) { cube.transpose(2, 0, 1) },
    "reversed and stepped" => ->(cube) { cube[:reverse, (1..).step(2), 1..] },
    "pending and broadcast" => ->(cube) { cube[true, 0..0, true] + cube[0, true, true] }
  }.freeze

  # Both sides of the CPU's stretch (1,024) and task (65,536), and of the GPU's warp, block, pack and chunk.
  MATRICES = [[1, 1], [1, 1025], [3, 1023], [1024, 3], [33, 31], [257, 255], [2, 65_537], [65_537, 2], [300, 1028],
              [8, 40_000], [270_001, 1]].freeze

  LAYOUTS.each do |layout, view_of|
    on_each_device "every set of axes of a #{layout} array", signatures: false do
      array = view_of.call(Int32.cast(digits(120)).reshape(4, 5, 6).evaluate)
      names = Curium.device.cpu? ? MODELS.keys - [:prod] : %i[sum argmax]
      (1..3).flat_map { [0, 1, 2].combination(_1).to_a }.product(names) do |axes, name|
        assert_reduction name, array, axes
      end
    end
  end

  on_each_device "every reduction of every type that has it" do
    spread_of(NUMBERS).each do |type|
      array = type[[2, 1, 3, 3], [1, 4, 2, 1]]
      (COMPLEXES.include?(type) ? %i[sum prod mean] : MODELS.keys).each { assert_reduction _1, array, [1] }
    end
    assert_equal [1 + 3i, -2 + 1i], DComplex[1i, 1 + 2i].then { [_1.sum, _1.prod] }
  end

  on_each_device "sizes on both sides of every tile and chunk", signatures: false do
    MATRICES.each do |rows, columns|
      lines = digits(rows * columns).each_slice(columns).to_a
      array = SFloat.cast(lines)
      { [0] => lines.transpose, [1] => lines, [0, 1] => [lines.flatten] }.each do |axes, groups|
        %i[sum argmin].each do |name|
          actual = array.public_send(name, *axes, keepdims: true).to_a.flatten

          assert_equal groups.map(&MODELS[name]), actual, "#{name} of #{rows}x#{columns} along #{axes}"
        end
      end
    end
  end

  on_each_device "axes may be negative, in Arrays, in Ranges or given by keyword" do
    array = Int32.new(2, 3, 4).seq
    [array.sum(-1, -2), array.sum([1, 2]), array.sum(1..), array.sum(1...3), array.sum(axis: [2, 1]),
     array.sum(axis: 1..-1)].each { assert_array Int64, [66, 210], _1 }
    assert_equal [[2, 1, 4], [1, 1, 1]], [array.max(1, keepdims: true).shape, array.max(keepdims: true).shape]
  end

  on_each_device "a whole reduction is a Ruby number" do
    array = Int8[[1, 2], [3, 4]]

    assert_operator [10, 10, 24, 2.5, 3], :eql?, [array.sum, array.sum(0, 1), array.prod, array.mean, array.argmax]
    assert_operator 5.0, :eql?, DFloat[5].mean
    assert_operator 5.0, :eql?, DFloat.cast(5).sum
  end

  on_each_device "integer sums and products widen to 64 bits" do
    assert_equal 200_000, UInt8.new(1000).fill(200).evaluate.sum
    assert_equal(-(2**49), Int8.new(7).fill(-128).evaluate.prod)
    assert_array UInt64, [(2**63) + 1], UInt64[[2**63, 1]].sum(1)
    assert_equal [-2**63, (2**63) - 1], [Int64[-2**63].max, Int64[(2**63) - 1].min]
  end

  on_each_device "float sums stay accurate at any length" do
    assert_equal 20_000_000, SFloat.ones(20_000_000).sum
    assert_equal [10_000_000] * 2, SFloat.ones(10_000_000, 2).sum(0).to_a
    assert_equal [60_000, 1], [HFloat.ones(60_000).sum, HFloat.ones(100_000).mean]
  end

  on_each_device "the extremes skip NaN, unless nan is set" do
    array = DFloat[[NAN, 2, 9, NAN], [NAN, NAN, NAN, NAN], [INFINITY] * 4]

    assert_array DFloat, [9, NAN, INFINITY], array.max(1)
    assert_array DFloat, [2, NAN, INFINITY], array.min(1)
    assert_array DFloat, [NAN, NAN, INFINITY], array.min(1, nan: true)
    assert_array Int32, [2, 0, 0], array.argmax(1)
    assert_array Int32, [1, 0, 0], array.argmin(1)
    assert_equal [1, 1], DFloat[5, NAN, 9, NAN].then { [_1.argmax(nan: true), _1.argmin(nan: true)] }
  end

  on_each_device "sums keep NaN, unless nan is set" do
    array = SFloat[[2, NAN, 4], [NAN, NAN, NAN]]

    assert_array SFloat, [NAN, NAN], array.sum(1)
    assert_array SFloat, [6, 0], array.sum(1, nan: true)
    assert_array SFloat, [8, 1], array.prod(1, nan: true)
    assert_array SFloat, [3, NAN], array.mean(1, nan: true)
  end

  on_each_device "one number among NaN is found wherever it lies" do
    [0, 1023, 1024, 65_536, 199_999].each do |position|
      array = SFloat.new(200_000).fill(NAN)
      array[position] = -INFINITY

      assert_equal [-INFINITY, position], [array.max, array.argmax]
    end
  end

  on_each_device "a tie goes to the first position in row-major order" do
    assert_equal [0, 0], [DFloat.ones(5000).evaluate.argmax, Int8.ones(300_000).evaluate.argmin]
    assert_equal [1, 0], [Int32[[0, 7], [7, 0]].transpose.argmax, Int32[7, 0, 7].reverse.argmax]
  end

  on_each_device "a sum repeats bit for bit, stored or fused" do
    terms = -> { NMath.sin(DFloat.new(700, 900).seq) }

    assert_equal [terms.call.sum] * 3, Array.new(3) { terms.call.evaluate.sum }
    assert_equal terms.call.sum(0).to_a, terms.call.evaluate.sum(0).to_a
  end

  on_each_device "Bit is counted and tested" do
    bits = Bit[[1, 0, 1], [1, 1, 1]]

    assert_equal [5, 1, false, true, false], [bits.count_true, bits.count_false, bits.all?, bits.any?, bits.none?]
    assert_equal [[2, 1, 2], [0, 1], [0, 0]], [bits.count(0), bits.all?(axis: 1), bits.none?(1)].map(&:to_a)
    assert_equal 40, Bit.ones(40).evaluate.reverse.count_true
  end

  on_each_device "an empty array has no reduction, unless it is of Bit" do
    MODELS.each_key { |name| assert_error(NArray::ShapeError, /#{name}.*\[0,4\]/) { DFloat.zeros(0, 4).send(name) } }
    assert_raises(NArray::ShapeError) { DFloat[1, 2][Bit[0, 0]].min }
    assert_equal [0, false], Bit.zeros(0).then { [_1.count_true, _1.any?] }
  end

  private

  # Few values, so that there are ties, and sums are exact in any order.
  def digits(count) = ::Random.new(count).bytes(count).bytes.map { (_1 % 19) - 9 }

  def assert_reduction(name, array, axes)
    kept = Array(0...array.ndim) - axes
    points = array.shape.map { Array(0..._1) }.then { |first, *others| first.product(*others) }
    groups = points.zip(array.dup.to_a.flatten).group_by { |point, _| point.values_at(*kept) }
    expected = groups.values.map { MODELS[name].call(_1.map(&:last)) }

    assert_close expected, array.public_send(name, *axes, keepdims: true).to_a.flatten, 1e-15,
                 "#{name} of #{array.class} along #{axes}"
  end
end
