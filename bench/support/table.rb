# frozen_string_literal: true

# Rows of a name and some figures, which are printed as they are added.
class Table
  NAME_WIDTH = 24
  LEAST_WIDTH = 7

  # @return [String] a Float to three significant digits, or to the unit if it has more
  def self.text(cell)
    return cell.to_s unless cell.is_a?(Float) && cell.finite? && cell != 0

    format("%.#{(2 - Math.log10(format('%.2e', cell.abs).to_f).floor).clamp(0..)}f", cell)
  end

  def initialize(caption, columns)
    @caption = caption
    @columns = columns
    @rows = []
    puts caption
    print_row(columns)
  end

  def add(*cells)
    @rows << cells.map { _1.is_a?(Float) ? format("%.4e", _1).to_f : _1 }
    print_row(cells)
  end

  def to_h = { caption: @caption, columns: @columns, rows: @rows }

  private

  def print_row(cells)
    name, *figures = cells.map { Table.text(_1) }
    aligned = figures.zip(@columns.drop(1)).map { |text, column| text.rjust([column.size, LEAST_WIDTH].max) }
    puts [name.ljust(NAME_WIDTH), *aligned].join("  ").rstrip
  end
end
