# frozen_string_literal: true

require_relative "forking"

module Curium
  # Makes a long call on a thread of its own. Its caller waits in Ruby, where a timeout or Ctrl-C can reach it, and then
  # tells the library to stop.
  module Cancellable
    class << self
      # @param flag [FFI::Pointer] the +cancel+ of the call's curium_call
      # @param unclaimed [Method] gets the status of a call that its caller has left
      # @return [Integer] the status that the block gives
      def run(flag, unclaimed, &)
        worker = status = nil
        flag.write_int32(0)
        Thread.handle_interrupt(Object => :never) { worker = start(&) }
        status = worker ? worker.value : Forking.held_off(&)
      ensure
        Thread.handle_interrupt(Object => :never) { unclaimed.call(stop(worker, flag)) } if worker && !status
      end

      private

      # There are no new threads once Ruby has begun to exit, or in a frozen ThreadGroup.
      def start(&call)
        Thread.new { Forking.held_off(&call) }
      rescue ThreadError
        nil
      end

      # The call uses its caller's memory, so not even a second signal may leave it running.
      def stop(worker, flag)
        flag.write_int32(1)
        worker.value
      ensure
        stop(worker, flag) if worker.alive?
      end
    end
  end
  private_constant :Cancellable
end
