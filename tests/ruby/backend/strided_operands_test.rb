# frozen_string_literal: true

require_relative "../test_helper"

# The shapes cross the edges of the CPU's tiles and stretches. Each expectation is worked out from positions alone.
class StridedOperandsTest < CuriumTest
  def matrix(rows, columns, &element) = Array.new(rows) { |row| Array.new(columns) { element.call(row, _1) } }

  on_cpu "a transposed operand gives each element of every size" do
    [[259, 261], [3, 1030], [300, 128], [70, 5]].product([Int8, Int16, SFloat, DComplex]) do |(rows, columns), type|
      source = type.cast(Int32.new(columns, rows).seq % 101).evaluate

      assert_equal matrix(rows, columns) { |row, column| ((column * rows) + row) % 101 }, source.transpose.dup.to_a
    end
  end

  on_cpu "transposed operands of two types combine with a dense one, into a slice" do
    dense = Int32.new(258, 290).seq.evaluate
    narrow = Int16.zeros(290, 258).store(Int16.new(290, 1).seq).evaluate
    backwards = Int64.new(290, 516).seq.evaluate[true, (0..).step(2)].reverse
    target = Int64.zeros(260, 292).evaluate
    target[1..-2, 1..-2] = (dense * 7) + narrow.transpose - backwards.transpose
    expected = matrix(258, 290) do |row, column|
      (7 * ((row * 290) + column)) + column - (((289 - column) * 516) + (2 * (257 - row)))
    end

    assert_equal expected, target[1..-2, 1..-2].to_a
    assert_equal expected.flatten.sum, target.sum
  end

  on_cpu "every order of three axes is copied rightly" do
    shape = [130, 3, 140]
    strides = [420, 140, 1]
    cube = Int32.new(*shape).seq.evaluate
    [0, 1, 2].permutation do |axes|
      offsets = axes.map { |axis| Array.new(shape[axis]) { _1 * strides[axis] } }

      assert_equal offsets.first.product(*offsets.drop(1)).map(&:sum), cube.transpose(*axes).dup.to_a.flatten
    end
  end

  on_cpu "short rows are read from and written to slices, and repeated along any axis" do
    [1, 3, 7, 16, 500].each do |width|
      points = Int32.new(45, width + 1).seq.evaluate[true, 1..]
      centres = Int32.new(9, width).seq(0, 1000).evaluate
      target = Int32.zeros(45, 10, width + 1).evaluate
      target[true, 1.., 1..] = points[true, :new, true] + centres[:new, true, true]
      expected = Array.new(45) do |point|
        matrix(9, width) { |centre, column| (point * (width + 1)) + column + 1 + (1000 * ((centre * width) + column)) }
      end

      assert_equal expected, target[true, 1.., 1..].to_a
      assert_equal expected.flatten.sum, target.sum
    end
  end

  on_cpu "argmin finds the first of equal extremes in a long row, and skips NaN" do
    row = SFloat.ones(3000)
    row[[5, 2000]] = Float::NAN
    row[[1100, 1117, 2500]] = [0.0, -0.0, 0.0]

    assert_equal [1100, 5, 0], [row.argmin, row.argmin(nan: true), SFloat.new(100).fill(Float::NAN).argmin]
  end
end
