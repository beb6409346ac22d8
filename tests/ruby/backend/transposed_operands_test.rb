# frozen_string_literal: true

require_relative "../support/beside_the_cpu"

# A GPU reads a transposed operand through tiles, whose sides follow from its type and, if it is large, its shape.
class TransposedOperandsTest < BesideTheCpu
  SHAPES = [[32, 32], [33, 130], [256, 192], [1040, 1024], [1027, 1025], [530_000, 2], [360_001, 3], [56_000, 19],
            [2, 530_001], [3, 360_001], [8, 140_001], [16, 70_001], [19, 56_001], [48, 22_000], [101, 10_403],
            [255, 4200], [257, 4100]].freeze

  [*WIDTHS_OF_TYPES, DComplex].each do |type|
    on_gpu "#{type} is transposed from any shape", signatures: false do
      SHAPES.each { |shape| assert_as_on_cpu(type, shape) { _1.transpose + 1 } }
    end

    on_gpu "#{type} is transposed through slices, and into one", signatures: false do
      [[70, 131], [1100, 1040], [1027, 1025]].each do |shape|
        assert_as_on_cpu(type, shape) { _1[3.., :reverse].transpose + 1 }
        assert_as_on_cpu(type, shape) do |source|
          source.transpose.dup.tap { _1[1.., 2..] = source.transpose[1.., 2..] * 2 }
        end
      end
    end
  end

  on_gpu "transposed operands of several types combine with others", signatures: false do
    [[Int8, 160], [Int8, 131], [SFloat, 160]].each do |type, side|
      assert_as_on_cpu(type, [side, side]) do |matrix|
        wide = Int32.cast(matrix).evaluate
        matrix.transpose + (wide * wide.transpose) + matrix[0, true] - matrix[true, 0..0]
      end
    end
  end

  on_gpu "large transposed operands combine with slices, rows, columns and wider types", signatures: false do
    [Int8, HFloat, SFloat].product([[5, 220_003], [101, 10_403], [1027, 1025]]) do |type, shape|
      assert_as_on_cpu(type, shape) do |source|
        straight = source.transpose.dup.evaluate
        source[1.., 1..].transpose + straight[0..-2, 1..] - straight[2, 1..] + straight[1.., 0..0]
      end
      assert_as_on_cpu(type, shape) { SFloat.cast(_1.transpose) + _1[true, :reverse].transpose }
      assert_as_on_cpu(type, shape) { Int32.cast(_1[1.., 1..].transpose) - Int32.cast(_1[0..-2, 0..-2].transpose) }
    end
  end

  on_gpu "planes are interleaved in each of a batch, whether or not packs fill them", signatures: false do
    [Int8, HFloat].product([[9, 3, 40_000], [9, 3, 40_001], [40, 19, 1408]]) do |type, shape|
      assert_as_on_cpu(type, shape) { _1.transpose(0, 2, 1) + 1 }
    end
  end

  on_gpu "pairs of bytes are parted at any offset", signatures: false do
    [3, 4].product([0..1, 1..2]) do |width, pair|
      assert_as_on_cpu(Int8, [530_001, width]) { _1[true, pair].transpose + 1 }
    end
  end

  on_gpu "each point of a tile is added to in place just once", signatures: false do
    [Int8, SFloat].product([[19, 56_001], [1027, 1025]]) do |type, shape|
      assert_as_on_cpu(type, shape) { |source| source.transpose.dup.evaluate.tap { _1.inplace + source.transpose } }
    end
  end

  on_gpu "a large exported array, which is read element by element, is transposed", signatures: false do
    [[19, 56_001], [1027, 1025]].each do |shape|
      assert_as_on_cpu(Int8, shape) { _1.tap(&:data_pointer).transpose + 1 }
    end
  end

  on_gpu "more operands are transposed than have tiles", signatures: false do
    [Int8, DComplex].each do |type|
      assert_as_on_cpu(type, [70, 90]) { |matrix| (0..5).map { matrix[_1...(_1 + 64), true].transpose }.reduce(:+) }
    end
  end

  on_gpu "three axes are put in every order", signatures: false do
    shapes = [[40, 33, 70], [900, 3, 400], [1200, 9, 130]]
    [Int8, SFloat].product(shapes, [0, 1, 2].permutation.to_a) do |type, shape, axes|
      assert_as_on_cpu(type, shape) { _1.transpose(*axes) + 1 }
    end
  end

  on_gpu "a snippet runs once at each point of a tile" do
    source = small_numbers(SFloat, [70, 131])
    total = SFloat.ones(131, 70)
    ElementwiseKernel.new("T x", "T total", "total += x").call(source.to(Curium.device).transpose, total)

    assert_equal (source.transpose + 1).to_a, total.to_a
  end
end
