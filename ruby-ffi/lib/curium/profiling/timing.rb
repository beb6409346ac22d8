# frozen_string_literal: true

module Curium
  # What {Curium.benchmark} measured, in seconds.
  class Timing
    private_class_method :new

    # @return [Array<Float>] the time of each run, in order
    attr_reader :times

    def initialize(times, device)
      @times = times.freeze
      @sorted = times.sort
      @device = device
    end

    # @return [Float] the median time
    def median = quantile(0.5)

    # @return [Float] the shortest time
    def min = @sorted.first

    # @return [Float] the width of the middle half of the times, which a few slow runs do not change
    def spread = quantile(0.75) - quantile(0.25)

    # @return [Hash{Symbol => Numeric}] +:median+, +:min+, +:spread+ and +:runs+
    def to_h = { median:, min:, spread:, runs: times.size }

    # The median, the minimum and the spread on one line, with their units.
    def to_s
      figures = to_h.except(:runs).map { |name, seconds| "#{name} #{Profiling::Units.time(seconds)}" }
      "#{figures.join(', ')} (#{Profiling::Units.count(times.size, 'run')} on #{@device})"
    end

    def inspect = "#<#{self.class} #{self}>"

    private

    def quantile(share)
      position = share * (@sorted.size - 1)
      below, above = @sorted.values_at(position.floor, position.ceil)
      below + ((above - below) * (position % 1))
    end
  end
end
