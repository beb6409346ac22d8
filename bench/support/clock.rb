# frozen_string_literal: true

require "curium"

# Wall time, from an idle device to an idle device. Nothing is freed or collected by hand.
module Clock
  # The seconds of some runs.
  Times = Struct.new(:all) do
    def median = all.sort[all.size / 2]
    def mean = all.sum / all.size
    def min = all.min
  end

  def self.now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

  # Calls the block +repeats+ times, evaluates each array that it returns, and then waits once.
  # @return [Float] the seconds for one call
  def self.seconds(repeats = 1)
    Curium.synchronize
    started = now
    repeats.times do
      result = yield
      result.evaluate if result.is_a?(Curium::NArray)
    end
    Curium.synchronize
    (now - started) / repeats
  end

  # peers/serve.py does just the same.
  # @param patience [Float] after this many seconds, one warm-up and three runs will do
  # @return [Times]
  def self.times(runs:, warm_ups: 2, repeats: 1, patience: 3600, &work)
    deadline = now + patience
    series = lambda do |least, most|
      (0...most).each_with_object([]) { |run, all| all << seconds(repeats, &work) if run < least || now < deadline }
    end
    series.call(1, warm_ups)
    Times.new(series.call(3, runs))
  end

  # Calls each lambda once a round, so that a drift in the machine's speed falls on all.
  # @return [Array<Times>] what each returned
  def self.in_turns(rounds, *measures)
    Array.new(rounds) { measures.map(&:call) }.transpose.map { Times.new(_1.flatten) }
  end
end
