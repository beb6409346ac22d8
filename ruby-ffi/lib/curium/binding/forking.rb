# frozen_string_literal: true

require_relative "waiting"

module Curium
  # Makes a fork wait for a moment at which no other thread is in the library, or in a finalizer.
  #
  # The child has none of those threads. It would wait for ever for a library that one was loading, and Ruby would
  # run no more finalizers there, so no array would be freed.
  module Forking
    # Sets of threads. A mutex would not do, since finalizers and signal handlers make calls too.
    CALLERS = {}.compare_by_identity
    FORKERS = {}.compare_by_identity

    class << self
      # Runs a call that gives up the GVL, at a time when no other thread is about to fork.
      def held_off
        while true # rubocop:disable Style/InfiniteLoop -- loop would swallow a StopIteration that is raised in this thread
          Thread.handle_interrupt(Object => :never) { among(CALLERS) { return yield unless others?(FORKERS) } }
          Waiting.till { !others?(FORKERS) }
        end
      end

      def when_quiet
        among(FORKERS) do
          Waiting.till { !others?(CALLERS) }
          Waiting.for_finalizers
          yield
        end
      end

      private

      def among(threads)
        threads[Thread.current] = true
        yield
      ensure
        threads.delete(Thread.current)
      end

      # In a child, the parent's other threads are dead.
      def others?(threads) = threads.keys.any? { _1 != Thread.current && _1.alive? }
    end

    # Ruby's hook for libraries, which every way of forking but Process.daemon goes through.
    module Hook
      def _fork = Forking.when_quiet { super }
    end

    Process.singleton_class.prepend(Hook)
  end
  private_constant :Forking
end
