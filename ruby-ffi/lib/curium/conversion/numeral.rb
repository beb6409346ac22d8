# frozen_string_literal: true

module Curium
  # One element, as it is written in text.
  module Numeral
    WORDS = { "true" => true, "false" => false, "nil" => nil }.freeze
    DIGITS = /\d++(?:_\d++)*+/ # possessive, or a long word that is no number takes quadratic time
    REAL = /(?:(?:#{DIGITS}\.?(?:#{DIGITS})?|\.#{DIGITS})(?:e[+-]?\d+)?|nan|inf(?:inity)?)/i

    class << self
      # @return [Numeric, Boolean, nil] its value, or else the block's
      def read(word, &block)
        case word
        when /\A[+-]?#{DIGITS}\z/o then word.to_i
        when /\A[+-]?#{REAL}\z/o then real(word)
        when /\A([+-]?#{REAL}(?=[+-]))?([+-]?#{REAL}?)[ij]\z/o then complex(*Regexp.last_match.captures)
        when /\A[+-]?0[xbo]/i then Integer(word, exception: false) || Float(word, exception: false) || yield
        else WORDS.fetch(word.downcase, &block)
        end
      end

      # @return [Numeric, Boolean, nil] the value as an element of the type; or the block's, if it would be another
      def element(word, value, type)
        return (value in 0 | 1 | true | false | nil) ? value : yield if type.bit?
        return (value.nil? || fits_floats?(word, value, type) ? value : yield) if type.inexact?

        whole = value.is_a?(Float) ? whole_number(word, value) : value
        whole.is_a?(Integer) && type.takes?([whole]) ? whole : yield
      end

      private

      def real(word)
        return Float::NAN if word.match?(/nan/i)
        return word.start_with?("-") ? -Float::INFINITY : Float::INFINITY if word.match?(/inf/i)

        with_all_digits(word).to_f
      end

      # Ruby wants a digit on each side of the point.
      def with_all_digits(word) = word.sub(/(?<!\d)\./, "0.").sub(/\.(?!\d)/, ".0")

      def complex(real_part, imaginary_part)
        Complex(real(real_part || "0"), real(imaginary_part.match?(/\w/) ? imaginary_part : "#{imaginary_part}1"))
      end

      # From the text, since a Float has too few digits for 64 bits.
      def whole_number(word, value)
        exact = value.abs.between?(1, 2**64) && !word.match?(/x/i) ? with_all_digits(word).to_r : value
        exact.to_i if exact.finite? && exact == exact.to_i
      end

      def fits_floats?(word, value, type)
        return false unless value.is_a?(Numeric) && (type.complex? || value.real?)

        # Up to half a step past the greatest element rounds down to it.
        limit = 1 + (type.array_class::EPSILON / 4)
        word.match?(/inf|nan/i) || value.rect.all? { _1.abs / type.array_class::MAX <= limit }
      end
    end
  end
  private_constant :Numeral
end
