# frozen_string_literal: true

require "curium"

# Follows a loop's counters, to see whether it settles.
class Watch
  def initialize
    @history = [Curium.stats]
  end

  # Call it after each iteration.
  def note = @history << Curium.stats

  def compiles = @history.last[:compiles] - @history.first[:compiles]

  # @return [Integer] the iteration of the last compile, from 1
  def last_compile = @history.index { _1[:compiles] == @history.last[:compiles] }

  # @return [Float] the most that arrays took, garbage included
  def gigabytes = @history.map { _1[:live_bytes] }.max / 1e9
end
