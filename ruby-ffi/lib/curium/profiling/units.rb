# frozen_string_literal: true

module Curium
  module Profiling
    # Figures as a person reads them: three digits, and a unit. They stay within ASCII, for any terminal.
    module Units
      class << self
        def time(seconds) = seconds.zero? ? "0" : scaled(seconds * 1e9, %w[ns us ms s])

        def bytes(count) = count < 1000 ? "#{count} B" : scaled(count / 1e3, %w[kB MB GB TB PB])

        def rate(bytes_per_second) = digits(bytes_per_second / 1e9)

        def share(fraction) = format("%.1f%%", 100 * fraction)

        def count(number, noun = nil, plural = "#{noun}s")
          digits = number.to_s.gsub(/\B(?=(\d{3})+\z)/, ",")
          return digits unless noun

          "#{digits} #{number == 1 ? noun : plural}"
        end

        private

        def scaled(value, units)
          step = (0...units.size).find { value < 999.5 * (1000**_1) } || (units.size - 1)
          "#{digits(value / (1000**step))} #{units[step]}"
        end

        def digits(value) = format("%.*f", [9.995, 99.95].count { value < _1 }, value)
      end
    end
  end
end
