# frozen_string_literal: true

require_relative "numeral"

module Curium
  # Text that is cut into matrices, rows and elements. It reads what was written, or raises and names the line.
  class TextTable
    Row = Struct.new(:offset, :words, :values) # rubocop:disable Lint/StructNewOverride

    # @param rows [Regexp, String, nil] nil for a line's end, or a semicolon unless that separates elements
    def initialize(text, elements, rows, matrices)
      raise TypeError, "parse takes a String, not #{Shown[text]}" unless text.is_a?(String)

      @text = text.encoding == Encoding::BINARY ? text.dup.force_encoding(Encoding::UTF_8) : text
      @text = @text.encode(Encoding::UTF_8, invalid: :replace, undef: :replace).scrub.delete_prefix("\uFEFF")
      @elements = pattern(:split1d, elements)
      rows = pattern(:split2d, rows || (@elements.match?(";") ? /\R/ : /;|\R/))
      @matrices = cut(pattern(:split3d, matrices), rows)
      drop_final_separators
      check_shape
      @matrices.flatten.each { |row| row.values = row.words.map { read(row, _1) } }
    end

    # @return [Class] the type that NArray.cast would give the elements
    def array_class = NArray.array_type(@matrices.flatten.flat_map(&:values))

    # @return [Array] nested Arrays of elements
    def rows_for(type)
      matrices = @matrices.map { |rows| rows.map { elements_of(_1, type) } }
      matrices.one? ? matrices.first : matrices
    end

    private

    def pattern(name, given)
      return given if given.is_a?(Regexp)
      raise TypeError, "parse: #{name} must be a Regexp or a String, not #{Shown[given]}" unless given.is_a?(String)

      given == " " ? /\s+/ : Regexp.union(given)
    end

    def cut(matrices, rows)
      bytes = @text.b
      offset = 0
      @text.split(matrices).filter_map do |matrix|
        found = matrix.split(rows).grep(/\S/).map do |row|
          offset = bytes.index(row.b, offset) + row.bytesize
          Row.new(offset - row.lstrip.bytesize, words_of(row))
        end
        found unless found.empty?
      end
    end

    # Spaces may come in runs. Between two of any other separator, an element is missing.
    def words_of(row)
      words = row.split(@elements, -1).map(&:strip)
      @elements.match?(" ") ? words.reject(&:empty?) : words
    end

    # Some programs end every row with one.
    def drop_final_separators
      rows = @matrices.flatten
      rows.each { _1.words.pop } if rows.all? { _1.words.last == "" }
    end

    def check_shape
      height = @matrices.first&.size
      width = @matrices.dig(0, 0, :words)&.size
      @matrices.each do |rows|
        refuse(rows.first, "the matrix has #{rows.size} rows, but the first has #{height}") if rows.size != height
        row = rows.find { _1.words.size != width }
        refuse(row, "the row has #{row.words.size} elements, but the first has #{width}") if row
      end
    end

    def read(row, word)
      Numeral.read(word) { refuse(row, word.empty? ? "an element is missing" : "#{Shown[word]} is not a number") }
    end

    def elements_of(row, type)
      return row.values if type.kind == :object

      row.words.zip(row.values).map do |word, value|
        Numeral.element(word, value, type) { refuse(row, "#{type.name} cannot hold #{Shown[word]}") }
      end
    end

    def refuse(row, problem)
      raise ArgumentError, "parse: line #{@text.byteslice(0, row.offset).scan(/\R/).size + 1}: #{problem}"
    end
  end
  private_constant :TextTable
end
