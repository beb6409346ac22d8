# frozen_string_literal: true

module Curium
  module Profiling
    # A profile that is running.
    class Session
      LIMIT = 1_000_000

      def self.record(limit)
        raise ArgumentError, "Curium.profile needs a block" unless block_given?

        session = nil
        begin
          # A timeout must not come between the start and the point from which it is sure to be stopped.
          Thread.handle_interrupt(Object => :never) { session = new(Profiling.count(:limit, limit, 1)) }
          Results.evaluate(yield)
          session.stop
        ensure
          session&.release
        end
      end

      def initialize(limit = LIMIT)
        @device = Curium.device
        origins = Origins.new
        @owner = Call.open { |call| call.object(:curium_profile_start, @device.index, limit) }
        Protocol.origins = @origins = origins
        @gc_before = gc_totals
      end

      # @return [Profile]
      def stop
        gc_runs, gc_time = gc_totals.zip(@gc_before).map { |after, before| after - before }
        Call.open do |call|
          call.invoke(:curium_profile_stop, @owner.id, call.output)
          Profile.__send__(:new, Recording.new(call.output, device: @device, origins: @origins, gc_runs:, gc_time:))
        end
      end

      # Ends the recording if it has not been stopped, and frees its records. The finalizer's release of the handle
      # then does nothing.
      def release
        Call.open { |call| call.invoke(:curium_profile_stop, @owner.id, call.output) }
      rescue Error, ArgumentError
        nil # whatever ended the block is the error to raise
      ensure
        Protocol.origins = nil if Protocol.origins.equal?(@origins)
        ABI::Quick.curium_release(@owner.id, nil)
      end

      private

      def gc_totals = [GC.count, GC.total_time]
    end
  end
end
