# frozen_string_literal: true

module Curium
  module Linalg
    # Checks keywords, and turns them into the C library's numbers. +name+ is the method, for an error.
    module Options
      # The values of each keyword, in the order of their numbers.
      CHOICES = {
        uplo: %w[U L], trans: %w[N T C], mode: %w[reduce economic r raw], job: %w[A S N], driver: %w[svd sdd]
      }.freeze

      NAMED_NORMS = { nil => 0, "fro" => 1, "nuc" => 2 }.freeze
      P_NORM = 3
      INFINITIES = { "inf" => Float::INFINITY, "-inf" => -Float::INFINITY }.freeze

      class << self
        # @param given [Hash{Symbol => String, Symbol}] keywords, whose values may be in either case
        # @return [Array<Integer>]
        def choose(name, **given)
          given.map do |keyword, value|
            choices = CHOICES.fetch(keyword)
            choices.index { _1.casecmp?(value.to_s) } or
              refuse(name, keyword, "one of #{choices.map(&:inspect).join(', ')}", value)
          end
        end

        # The CPU keeps numo-linalg-alt's default, and with it the signs of its vectors. A GPU takes the faster one.
        # @return [Integer]
        def driver(name, driver, matrix)
          device = matrix.is_a?(NArray) ? matrix.device : Curium.device
          choose(name, driver: driver || (device.cpu? ? "svd" : "sdd")).first
        end

        # @return [Float] negative for the default
        def threshold(name, keyword, value) = value.nil? ? -1.0 : real(name, keyword, value)

        def integer(name, keyword, value, bits: 64)
          refuse(name, keyword, "an Integer", value) unless value.is_a?(Integer)
          raise RangeError, "#{name}: #{keyword} #{value} does not fit in #{bits} bits" if value.bit_length >= bits

          value
        end

        # @return [Array(Integer, Float)] a curium_norm, and its p
        def norm(name, ord)
          ord = ord.to_s if ord.is_a?(Symbol)
          return [NAMED_NORMS[ord], 0.0] if NAMED_NORMS.key?(ord)

          [P_NORM, INFINITIES[ord] || real(name, :ord, ord, 'a number, "fro", "nuc", "inf" or "-inf"')]
        end

        # @param range [Range, Array<Integer>] of an Array, only the ends count; negative ones count from the last
        # @return [Array(Integer, Integer)] the first position, and the one past the last
        def span(name, range, size)
          case range
          in Range then ends = [range.begin || 0, range.end || -1]
          in [_, *] then ends = [range.first, range.last]
          else refuse(name, :vals_range, "a Range, or an Array of its ends", range)
          end
          first, last = ends.map { integer(name, :vals_range, _1, bits: 63).negative? ? _1 + size : _1 }
          [first, range.is_a?(Range) && range.end && range.exclude_end? ? last : last + 1]
        end

        private

        def real(name, keyword, value, expected = "a real number")
          value.is_a?(Numeric) && value.real? ? value.to_f : refuse(name, keyword, expected, value)
        end

        def refuse(name, keyword, expected, value)
          raise ArgumentError, "#{name}: #{keyword} must be #{expected}, not #{Shown[value]}"
        end
      end
    end
    private_constant :Options
  end
end
