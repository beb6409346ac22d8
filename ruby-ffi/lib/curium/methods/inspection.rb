# frozen_string_literal: true

module Curium
  module Methods
    # How much of an array +inspect+ shows, for all types alike. +nil+ is no limit.
    module InspectionLimits
      LIMITS = { rows: 20, cols: 80 } # rubocop:disable Style/MutableConstant -- the setters change it

      # @!attribute inspect_rows
      #   The most rows that +inspect+ shows; at first 20.
      # @!attribute inspect_cols
      #   The most characters in each of its rows; at first 80.
      %i[rows cols].each do |limit|
        define_method(:"inspect_#{limit}") { LIMITS[limit] }
        define_method(:"inspect_#{limit}=") { |count| LIMITS[limit] = count&.to_int }
      end
    end

    # An array as text, in Numo's form. Only the elements that are shown are fetched.
    module Inspection
      # The type, the shape and the first elements, within {NArray.inspect_rows} and {NArray.inspect_cols}.
      def inspect
        heading = "#{self.class}#{'(view)' if library_view?}#shape=[#{shape.join(',')}]"
        return "#{heading}#{library_view? ? '[]' : '(empty)'}" if empty?
        return "#{heading}(empty)" unless elements_allocated?

        "#{heading}\n#{ndim.zero? ? element_text(read_item) : rows_text}"
      end

      # @return [String] as {#inspect}, so that +puts+ shows the values
      def to_s = inspect

      # Formats each element. Numo's +format+ gives an RObject, as <tt>RObject.cast(a.format)</tt> does.
      # @param pattern [String, nil] for String#%, or else the elements look as in +inspect+
      # @return [Array] the elements as Strings, in nested Arrays
      def format_to_a(pattern = nil)
        nest_elements(each.map { pattern ? Kernel.format(pattern, _1) : element_text(_1) })
      end
      alias format format_to_a

      private

      def rows_text
        count = size / shape.last
        limit = NArray.inspect_rows
        shown = limit&.positive? ? [limit, count].min : count
        lines = first_rows(shown).each_with_index.map { |row, number| row_text(row_position(number), row) }
        (shown < count ? [*lines, " ..."] : lines).join(", \n")
      end

      # A copy of just these is computed, so a pending array stays pending.
      def first_rows(count)
        limit = NArray.inspect_cols
        width = limit&.positive? ? [shape.last, limit].min : shape.last
        leading = (ndim - 2).downto(0).map { [shape[_1], count.fdiv(shape[(_1 + 1)...-1].reduce(1, :*)).ceil].min }
        self[*leading.reverse.map { 0..._1 }, 0...width].reshape(nil, width).to_a.first(count)
      end

      def row_position(row)
        shape[...-1].reverse.map { |length| (row % length).tap { row /= length } }.reverse
      end

      def row_text(position, row)
        opened = 1 + position.reverse.take_while(&:zero?).size
        closed = 1 + position.zip(shape).reverse.take_while { |at, length| at == length - 1 }.size
        "#{('[' * opened).rjust(ndim)}#{fitting_texts(row).join(', ')}#{']' * closed}"
      end

      def fitting_texts(row)
        texts = row.map { element_text(_1) }
        limit = NArray.inspect_cols
        return texts unless limit&.positive?

        room = limit - 3 - (2 * ndim)
        fitting = texts.take_while do |text|
          room -= text.size + 2
          room >= 0
        end
        fitting.size < shape.last ? [*fitting, "..."] : fitting
      end

      def element_text(value)
        case value
        when Float then Kernel.format("%g", value).downcase
        when Complex then Kernel.format("%<re>g%<im>+gi", re: value.real, im: value.imag).downcase
        else value.to_s
        end
      end
    end

    NArray.extend(InspectionLimits).include(Inspection)
  end
end
