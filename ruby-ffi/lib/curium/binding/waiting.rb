# frozen_string_literal: true

module Curium
  # Waits that are made in Ruby, so that interrupts end them, and other threads and fibers run meanwhile.
  module Waiting
    SPIN = 0.02 # seconds; a sleep would end a shorter wait noticeably late
    LONGEST_NAP = 0.001

    # Another library's finalizer may be stuck, or this thread may be in one itself.
    PATIENCE_FOR_FINALIZERS = 1

    class << self
      # Waits until the block is true. It gets the seconds so far.
      def till
        start = now
        until yield((waited = now - start))
          waited < SPIN ? Thread.pass : sleep([waited / 1000, LONGEST_NAP].min)
        end
      end

      # Waits for a curium_event. If the GPU has failed, the next call says so.
      def for_event(id)
        done = FFI::MemoryPointer.new(:int32)
        till { ABI::Quick.curium_event_is_done(id, done, nil) != 0 || done.read_int32 == 1 }
      end

      # Ruby runs finalizers on one thread at a time, and may leave that thread in the middle of them.
      def for_finalizers
        till { |waited| GC.stat(:heap_final_slots) == 0 || Thread.list.one? || waited > PATIENCE_FOR_FINALIZERS }
      end

      private

      def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    end
  end
  private_constant :Waiting
end
