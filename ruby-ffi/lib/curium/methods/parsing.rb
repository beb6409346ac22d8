# frozen_string_literal: true

module Curium
  module Methods
    # Making an array from text.
    module Parsing
      # Reads numbers, +true+, +false+ and +nil+, written as in Ruby. The patterns separate elements, rows and
      # matrices: by default spaces, a semicolon or a line's end, and a blank line.
      # @example
      #   Curium::NArray.parse("1 2; 3 4")
      # @return [NArray] with two axes, or three if there are several matrices
      def parse(text, split1d: /\s+/, split2d: /[;\n]/, split3d: /\n\s*\n/)
        matrices = parse_parts(text, [split3d, split2d, split1d])
        cast(matrices.one? ? matrices.first : matrices)
      end

      private

      def parse_parts(text, (pattern, *finer))
        parts = text.split(pattern).map(&:strip).reject(&:empty?)
        finer.empty? ? parts.map { parse_element(_1) } : parts.map { parse_parts(_1, finer) }.reject(&:empty?)
      end

      def parse_element(word)
        { "true" => true, "false" => false, "nil" => nil }.fetch(word) do
          Integer(word, exception: false) || Float(word, exception: false) ||
            (word.end_with?("i") && Complex(word, exception: false)) ||
            raise(ArgumentError, "parse: #{Shown[word]} is not a number")
        end
      end
    end

    NArray.extend(Parsing)
  end
end
