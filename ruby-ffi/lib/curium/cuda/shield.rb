# frozen_string_literal: true

module Curium
  module CUDA
    # Hides the release of Curium's objects from the thread that it happens on. A finalizer runs at any moment, and
    # frees memory in the primary context: that would displace a context of the user's own, and CUDA abandons a graph
    # capture for it unless the thread's capture mode is relaxed.
    module Shield
      CALLS = %i[cuCtxGetCurrent cuCtxSetCurrent cuThreadExchangeStreamCaptureMode].freeze

      class << self
        # It costs each release a few calls, so it waits until a program uses a function that needs it.
        def install
          return if @natives

          @process = Process.pid
          @relaxed = Driver::CU_STREAM_CAPTURE_MODE_RELAXED
          @natives = CALLS.map { Library[:Driver].function(_1).native }
          Owner::Release.prepend(self)
        rescue Error
          nil # there is no driver, which the function itself will report
        end

        # The statuses are dropped, since a finalizer has nobody to tell, and also runs after a fault and at exit.
        def around
          return yield unless Process.pid == @process

          get_context, set_context, exchange_mode = @natives
          context, mode = Array.new(2) { FFI::MemoryPointer.new(:uint64) }
          get_context.call(context.address)
          exchange_mode.call(mode.write_int32(@relaxed).address)
          begin
            yield
          ensure
            exchange_mode.call(mode.address)
            set_context.call(context.read_uint64) unless context.read_uint64.zero?
          end
        end
      end

      def call(_object_id) = Shield.around { super }
    end
    private_constant :Shield
  end
end
