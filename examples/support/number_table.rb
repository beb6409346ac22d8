# frozen_string_literal: true

require "csv"

# Reads a CSV file of numbers, in UTF-8, with commas, semicolons, tabs or else spaces between them. It passes
# over blank rows, blank columns at the right, headings, which are the rows at the top with no number in them, and
# a first column whose heading is empty.
module NumberTable
  class Error < StandardError; end

  NUMBER = /\A[-+]?(\d++\.?\d*+|\.\d++)(e[-+]?\d+)?\z/i

  # Looser than NUMBER, so that a first row of badly written numbers is refused, not taken for a heading.
  MEANT_AS_NUMBER = /\A\W?\.?\p{Digit}|\A[-+]?(nan|inf)\z/i

  class << self
    # Yields the count of rows so far.
    # @param header [Boolean] whether the first row is a heading, whatever it holds
    # @param headings [Array] gets the cells of each row that is passed over at the top
    # @return [Array<Array<Float>>] one or more rows of one length
    def read(path, header: false, headings: [])
      filled = filled_rows(File.read(path, encoding: "bom|utf-8", mode: "rb").encode("utf-8"))
      body = filled.drop_while { |cells, _| heading?(cells, header && headings.empty?) && (headings << cells) }
      table = body.each_with_object([]) do |(cells, line), rows|
        rows << numbers(cells, line, (rows.first || cells).size)
        yield rows.size if block_given?
      end
      table.empty? ? raise(Error, "it has no rows of numbers") : without_row_names(table, headings.last)
    rescue Error, CSV::MalformedCSVError, EncodingError => e
      raise Error, "#{path}: #{e.message}"
    end

    private

    # pandas and R write each row's number first, under an empty heading.
    def without_row_names(table, heading)
      heading&.first == "" && heading.size == table.first.size ? table.each(&:shift).tap { heading.shift } : table
    end

    def heading?(cells, is_declared) = is_declared || cells.none?(MEANT_AS_NUMBER)

    # Lazy, since a large file's cells take far more memory as Strings than as Floats.
    # @return [Enumerator::Lazy<Array(Array<String>, Integer)>] the cells of each row, and its line
    def filled_rows(text)
      raise Error, "it is not UTF-8 text" unless text.valid_encoding?

      text = text.encode(universal_newline: true)
      separator = [";", "\t", ",", " "].find { text.rstrip.lines.last&.strip&.include?(_1) } || ","
      text = text.gsub(/^ +/, "").squeeze(" ") if separator == " "
      CSV.new(text, col_sep: separator, liberal_parsing: true).lazy.with_index(1).filter_map do |row, line|
        cells = row.map { _1.to_s.strip }.reverse.drop_while(&:empty?).reverse
        [cells, line] if cells.any?
      end
    end

    def numbers(cells, line, width)
      values = cells.map.with_index(1) do |cell, column|
        next cell.sub(/\.(?!\d)/, "").to_f if cell.match?(NUMBER) && cell.to_f.finite?

        raise Error, "line #{line}, column #{column}: #{cell[0, 40].inspect} is not a number such as -1.5"
      end
      return values if values.size == width

      raise Error, "line #{line} has #{values.size} numbers, but the first row has #{width}"
    end
  end
end
