# frozen_string_literal: true

module Curium
  module Profiling
    # A profile as text for a terminal.
    class Table
      NAME_WIDTH = 56
      ROWS = 25

      def initialize(summary)
        @wording = Wording.new(summary)
      end

      def to_s
        parts = [["Profile of #{@wording.headline}"], *@wording.sections.map { lines_of(*_1) },
                 align(@wording.totals), @wording.warnings.map { printable(_1) }]
        parts.reject(&:empty?).map { "#{_1.join("\n")}\n" }.join("\n")
      end

      private

      def lines_of(title, columns, rows)
        shown = rows.first(ROWS).map do |row|
          [name_of(row), *columns.values.map { @wording.cell(row, *_1) }, printable(row.figures[:location] || "")]
        end
        align([[title, *columns.keys, "Line"], *shown]) + rest(rows.drop(ROWS))
      end

      def rest(rows)
        return [] if rows.empty?

        ["and #{Units.count(rows.size, 'more row')}, #{Units.time(rows.sum { _1.figures[:total_time] })} in all"]
      end

      def name_of(row)
        tags = @wording.tags(row).map { " [#{clipped(printable(_1), NAME_WIDTH / 3)}]" }.join
        width = NAME_WIDTH - tags.size
        clipped(printable(@wording.name(row, width)), width) + tags
      end

      def clipped(text, width) = text.size > width ? "#{text[0, width - 3]}..." : text

      # A label must not break a line, or give the terminal a command.
      def printable(text) = text.gsub(/[\p{Cc}\u2028-\u202E\u2066-\u2069]/) { _1.dump[1..-2] }

      # The first and last columns are text, and those between are figures.
      def align(table)
        first, *widths = table.transpose.map { |column| column.map(&:size).max }
        table.map do |name, *figures, last|
          [name.ljust(first), *figures.zip(widths).map { |figure, width| figure.rjust(width) }, last].join("  ").rstrip
        end
      end
    end
  end
end
