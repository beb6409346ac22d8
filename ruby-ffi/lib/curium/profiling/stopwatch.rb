# frozen_string_literal: true

module Curium
  module Profiling
    # Runs a block again and again between two events.
    module Stopwatch
      RUNS = (5..1000)
      SECONDS = 0.5

      class << self
        def measure(runs, warmups, &block)
          raise ArgumentError, "Curium.benchmark needs a block" unless block

          Profiling.count(:runs, runs, 1) unless runs.nil?
          Profiling.count(:warmups, warmups, 0).times { time(&block) }
          Timing.__send__(:new, runs ? Array.new(runs) { time(&block) } : enough_times(&block), Curium.device)
        end

        private

        def enough_times(&block)
          deadline = now + SECONDS
          times = Array.new(RUNS.min) { time(&block) }
          times << time(&block) while times.size < RUNS.max && now < deadline
          times
        end

        def time
          stream = Stream.current
          Curium.synchronize
          start = stream.record
          Results.evaluate(yield)
          stream.record.seconds_since(start)
        end

        def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      end
    end
  end
end
