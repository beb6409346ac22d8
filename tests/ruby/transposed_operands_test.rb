# frozen_string_literal: true

require_relative "support/beside_the_cpu"

# A GPU reads a transposed operand through tiles, whose sides follow from its type and, if it is large, its shape.
class TransposedOperandsTest < BesideTheCpu
  SHAPES = [[32, 32], [33, 130], [256, 192], [1040, 1024], [1027, 1025], [530_000, 2], [360_001, 3], [56_000, 19],
            [8, 140_001], [19, 56_001], [48, 22_000]].freeze

  [*WIDTHS_OF_TYPES, DComplex].each do |type|
    on_gpu "#{type} is transposed from any shape", signatures: false do
      SHAPES.each { |shape| assert_as_on_cpu(type, shape) { _1.transpose + 1 } }
    end

    on_gpu "#{type} is transposed through slices, and into one", signatures: false do
      [[70, 131], [1100, 1040]].each do |shape|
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
