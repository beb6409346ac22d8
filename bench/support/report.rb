# frozen_string_literal: true

require_relative "settings"
require_relative "table"

# What the running section has found: its tables, and its bars, each held or missed.
module Report
  HELD = "held"
  MISSED = "MISSED"
  UNJUDGED = "not judged"

  class << self
    def results = @results ||= { tables: [], bars: [] }

    # @return [Hash] the results of a section that has none
    def failure(name) = { tables: [], bars: [{ name:, verdict: MISSED }] }

    # Starts a table, whose rows are printed as they come.
    # @return [Table]
    def table(caption, *columns) = Table.new(caption, columns).tap { results[:tables] << _1.to_h }

    # Holds a figure to a limit: +at_most+, +at_least+ or both.
    # @param figures [Numeric, Hash{String => Numeric}, nil] of one case or of each; nil if it was not measured
    def bar(name, figures, unit = "", at_most: nil, at_least: nil)
      figures = (figures.is_a?(Hash) ? figures : { nil => figures }).compact
      ranked = figures.sort_by { |_, figure| at_most ? -figure : figure }
      misses = ranked.reject { |_, figure| (at_least..at_most).cover?(figure) }
      limit = [("at least #{at_least}#{unit}" if at_least), ("at most #{at_most}#{unit}" if at_most)].compact.join(", ")
      results[:bars] << { name:, limit:, found: finding(misses, ranked.first, unit), verdict: verdict(ranked, misses) }
    end

    # A bar that holds at any size, unless there are faults.
    # @param faults [Array<String>]
    def check(name, faults)
      results[:bars] << { name:, found: (faults.join(", ") if faults.any?), verdict: faults.any? ? MISSED : HELD }
    end

    def geometric_mean(ratios) = (Math.exp(ratios.sum { Math.log(_1) } / ratios.size) if ratios.any? && ratios.all?)

    def line_for(bar)
      demand = bar.values_at(:name, :limit).compact.join(", ")
      "#{bar[:verdict].ljust(UNJUDGED.size)} #{[demand, *bar[:found]].join(': ')}"
    end

    private

    def verdict(ranked, misses)
      return UNJUDGED if ranked.empty? || Settings.small?

      misses.any? ? MISSED : HELD
    end

    # The few worst misses, or the case that comes closest to one.
    def finding(misses, worst, unit, shown: 4)
      return "not measured" unless worst

      listed = (misses.any? ? misses.first(shown) : [worst]).map do |name, figure|
        "#{Table.text(figure)}#{unit}#{" (#{name})" if name}"
      end
      [*listed, *("and #{misses.size - shown} more" if misses.size > shown)].join(", ")
    end
  end
end
