# frozen_string_literal: true

require_relative "../test_helper"

# The CPU computes a step once for a row if it is constant along the row, or counts along it.
# The widths lie about the edges of that, of a group and of a stretch.
class SlopedRowsTest < CuriumTest
  WIDTHS = [127, 128, 131, 512, 1024, 2100].freeze
  ORDER = [4, -1, 0, 4, 2].freeze

  def table(type, width) = type.cast(Int32.new(6, width).seq % 101).evaluate
  def matrix(width, &element) = Array.new(6) { |row| Array.new(width) { element.call(row, _1) } }

  on_cpu "rows are gathered from a whole array and from its slices, for every size of element" do
    WIDTHS.product([Int8, HFloat, SFloat, DComplex]) do |width, type|
      source = table(type, width)
      rows = source.to_a.values_at(*ORDER)

      assert_equal rows, source[Int32[*ORDER], true].dup.to_a
      assert_equal rows.map(&:reverse), source.reverse(1)[ORDER, true].dup.to_a
      assert_equal rows.map { |row| row.drop(1).map { _1 + 1 } }, (source[ORDER, 1..] + 1).to_a
      assert_equal rows.map { _1.each_slice(2).map(&:first) }, source[ORDER, (0..).step(2)].dup.to_a
    end
  end

  on_cpu "gathered rows are reduced along either axis" do
    WIDTHS.each do |width|
      source = table(Int32, width)
      rows = source.to_a.values_at(*ORDER)

      assert_equal rows.map(&:sum), source[ORDER, true].sum(axis: 1).to_a
      assert_equal rows.transpose.map(&:sum), source[ORDER, true].sum(axis: 0).to_a
      assert_equal rows.flatten.sum, source[ORDER, true].sum
    end
  end

  on_cpu "rows are scattered in order, and leave the rest alone" do
    WIDTHS.product([Int8, DFloat], [false, true]) do |width, type, backwards|
      target = type.zeros(6, width + 2).evaluate
      values = table(Int32, width)[0..4, true]
      (backwards ? target.reverse(1) : target)[Int32[*ORDER], 1..-2] = values
      expected = Array.new(6) { [0] * (width + 2) }
      ORDER.zip(values.to_a) { |place, row| expected[place] = [0, *(backwards ? row.reverse : row), 0] }

      assert_equal expected, target.to_a
    end
  end

  on_cpu "an array takes its own rows in another order" do
    WIDTHS.each do |width|
      array = table(Int16, width)
      rows = array.to_a
      array.store(array.roll(1, axis: 0))

      assert_equal rows.rotate(-1), array.to_a
      array[[1, 2, 3, 4, 5, 0], true] = array

      assert_equal rows.rotate(-2), array.to_a
    end
  end

  on_cpu "counts are added, subtracted and scaled, and wrap" do
    WIDTHS.product([3, -7, (2**62) + 1]) do |width, factor|
      rows = Int64.new(6, 1).seq(5).evaluate
      counts = -> { Int64.new(width).seq }
      result = (factor * (rows - counts.call)) + (Int64.new(6, width).seq * 2) - (counts.call * factor)
      expected = matrix(width) { |row, column| (factor * (row + 5 - (2 * column))) + (2 * ((row * width) + column)) }

      assert_equal expected.flatten.pack("q*").unpack("q*"), result.to_a.flatten
      assert_equal matrix(width) { |row, column| (row + 5) * column }, (rows * counts.call).to_a
      assert_equal matrix(width) { |_, column| column**2 }.first, (counts.call * counts.call).to_a
    end
  end

  on_cpu "a value of each row is the same whether it is stored first or not" do
    WIDTHS.product([SFloat, DFloat, HFloat]) do |width, type|
      column = type.new(6, 1).seq(0.3, 0.7).evaluate
      scale = -> { Curium.where(column > 2, (column * 3) - 1, -column) }
      dense = table(type, width)
      spread = type.zeros(6, width).store(scale.call.evaluate).evaluate

      assert_equal spread.to_a, type.zeros(6, width).store(scale.call).to_a
      assert_equal (dense * spread).to_a, (dense * scale.call).to_a
      assert_equal (dense * spread).max(axis: 1).to_a, (dense * scale.call).max(axis: 1).to_a
    end
  end
end
