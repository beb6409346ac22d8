# frozen_string_literal: true

require_relative "../conversion/text_table"

module Curium
  module Methods
    # Making an array from text.
    module Parsing
      # Reads decimal numbers, +nan+, +inf+, +true+, +false+ and +nil+. The patterns separate elements, rows and
      # matrices: by default spaces, a semicolon or a line's end, and a blank line.
      # @example
      #   Curium::NArray.parse("1 2; 3 4")
      # @raise [ArgumentError] naming the line, for a missing element or one that the type cannot hold
      # @return [NArray] with two axes, or three if there are several matrices
      def parse(text, split1d: /\s+/, split2d: nil, split3d: /\R\s*\R/)
        table = TextTable.new(text, split1d, split2d, split3d)
        (equal?(NArray) ? table.array_class : self).then { _1.cast(table.rows_for(ElementType.of(_1))) }
      end
    end

    NArray.extend(Parsing)
  end
end
