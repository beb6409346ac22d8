# frozen_string_literal: true

require_relative "../support/beside_the_cpu"

# A GPU picks its kernel by shape, type and alignment.
class LayoutsTest < BesideTheCpu
  # Few columns and many, which whole packs fill or do not; rows that one block folds, and those that several do.
  SHAPES = [[1, 1], [5, 3], [70_001, 2], [40_003, 7], [9001, 101], [4100, 64], [601, 1027], [530, 16_384], [3, 400_001],
            [2, 1 << 19], [600_000, 2], [20, 4], [16, 1000], [100, 1000]].freeze

  SLICES = [
    [true, true], [1.., 1..], [true, 3..-2], [true, :reverse], [(0..).step(2), (1..).step(3)]
  ].freeze

  WIDTHS_OF_TYPES.each do |type|
    on_gpu "#{type} is summed along any axis of any shape", signatures: false do
      SHAPES.product([0, 1, nil]) { |shape, axis| assert_as_on_cpu(type, shape) { _1.sum(axis:, keepdims: true) } }
    end

    on_gpu "#{type} has its first greatest element found in any shape", signatures: false do
      SHAPES.product([0, 1]) { |shape, axis| assert_as_on_cpu(type, shape) { _1.argmax(axis:) } }
    end

    on_gpu "#{type} is summed through slices", signatures: false do
      [[5000, 11], [37, 1030]].product(SLICES.drop(1), [0, 1, nil]) do |shape, slice, axis|
        assert_as_on_cpu(type, shape) { _1[*slice].sum(axis:, keepdims: true) }
      end
    end

    on_gpu "#{type} is added to rows and columns, through slices", signatures: false do
      [[300, 7], [21, 101], [9, 4099]].product(SLICES) do |shape, slice|
        assert_as_on_cpu(type, shape) { |matrix| matrix[*slice].then { _1 + _1[0, true] - _1[true, 0..0] } }
      end
    end

    on_gpu "#{type} is written to a slice at any offset, and nowhere else", signatures: false do
      [[1, 40], [6, 19], [7, 300], [5, 4099]].product([1, 2, 15]) do |shape, offset|
        assert_as_on_cpu(type, shape) do |matrix|
          matrix.dup.tap { _1[true, offset..-2] = matrix[true, 0..(-2 - offset)] + matrix[true, (offset + 1)..] }
        end
      end
    end
  end

  [Int8, UInt8, Bit].each do |type|
    on_gpu "#{type} is summed a word at a time, wherever its rows end", signatures: false do
      [*4..9, 13, *31..49, 95, 127, 203, 511].product([0, 1]) do |width, axis|
        assert_as_on_cpu(type, [4100, width]) { type == Bit ? _1.count_true(axis:) : _1.sum(axis:) }
      end
    end
  end

  on_gpu "many short rows are summed several to a thread", signatures: false do
    [[Int8, 31], [HFloat, 13], [SFloat, 5], [SFloat, 7], [DFloat, 3]].each do |type, width|
      assert_as_on_cpu(type, [((2**20) / width) + 2, width]) { _1.sum(axis: 1) }
    end
  end

  on_gpu "many rows of a few packs are folded in one batch, wherever they end", signatures: false do
    WIDTHS_OF_TYPES.product([33, 65, 100, 129, 200, 1001]) do |type, width|
      assert_as_on_cpu(type, [((2**20) / width) + 2, width]) { _1.sum(axis: 1) }
      assert_as_on_cpu(type, [((2**20) / width) + 2, width + 1]) { _1[true, 1..].argmax(axis: 1) }
    end
  end

  on_gpu "a few long rows are folded with whole columns to a thread, however many are left over", signatures: false do
    WIDTHS_OF_TYPES.product([[2, 1 << 19], [5, 210_015], [15, 70_001], [3, 3511, 101]]) do |type, shape|
      assert_as_on_cpu(type, shape) { _1.max(axis: 0) }
      assert_as_on_cpu(type, shape) { _1[false, 1..].min_index(axis: 0) }
    end
  end

  on_gpu "large arrays of narrow elements are read across the ends of their rows", signatures: false do
    shapes = [[70_001, 19], [11_000, 101], [1300, 23, 41], [3, 350, 1031]]
    [Int8, HFloat].product(shapes, SLICES.values_at(0, 2, 3)) do |type, shape, slice|
      assert_as_on_cpu(type, shape) do |array|
        array[false, *slice].then { _1 + _1[false, 0..0, true] - _1[false, 0..0] }
      end
      [0, nil].each { |axis| assert_as_on_cpu(type, shape) { _1[false, *slice].sum(axis:, keepdims: true) } }
    end
  end

  on_gpu "the short middle axis of many small matrices is summed", signatures: false do
    [Int8, HFloat].product([[4, 4], [3, 3], [5, 7]]) do |type, lengths|
      assert_as_on_cpu(type, [120_001, *lengths]) { _1.sum(axis: 1) }
    end
  end

  on_gpu "a snippet folds such an axis into the widest type", signatures: false do
    source = small_numbers(Int8, [120_001, 4, 4])
    kernel = ReductionKernel.new("T x", "complex128 y", "x", "a + b", "y = a", "0", "total")

    assert_equal DComplex.cast(source.sum(axis: 1)), kernel.call(source.to(Curium.device), axis: 1).to("cpu")
  end

  on_gpu "a stencil reads the rows above and below, of any length", signatures: false do
    WIDTHS_OF_TYPES.product([[1027, 1031], [3, 131, 2701], [7001, 153]]) do |type, shape|
      assert_as_on_cpu(type, shape) { _1[false, 0..-3, 1..-2] + _1[false, 2.., 1..-2] - _1[false, 1..-2, 2..] }
    end
  end

  on_gpu "a row is taken from each of many, and their few columns are summed", signatures: false do
    WIDTHS_OF_TYPES.product([3, 30, 101]) do |type, width|
      assert_as_on_cpu(type, [11_000, width]) { (_1 - _1[7, true] + _1[true, 0..0]).sum(axis: 0) }
      assert_as_on_cpu(type, [11_000, width]) { (_1 - _1[7, true]).sum(axis: 0) }
    end
  end

  on_gpu "packs run on through axes that they do not fill" do
    [Int8, SFloat].product([[0], [1], [2], [0, 2], [1, 2], [0, 1]]) do |type, axis|
      assert_as_on_cpu(type, [5000, 6, 7]) { _1[true, 1.., 0..4].sum(axis:) }
    end
  end

  on_gpu "unaligned slices of an exported array are read" do
    assert_as_on_cpu(Int8, [1001]) { |vector| vector.tap(&:data_pointer)[1..] + vector[1..].reverse }
  end
end
