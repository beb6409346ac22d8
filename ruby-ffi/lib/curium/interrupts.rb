# frozen_string_literal: true

module Curium
  # Steps that Timeout, Ctrl-C and the like must not leave half done. Ruby delivers those as a call returns.
  module Interrupts
    # For each fiber variable, a list that is empty until some fiber sets it. It is quicker to ask than the fiber.
    TRACES = Hash.new { |traces, key| traces[key] = [] }
    SCOPE_TRACE = TRACES[:curium_scope]
    STREAM_TRACE = TRACES[:curium_stream]

    class << self
      # Gives a variable of this fiber a value during the block. No call comes before the one that restores it.
      def with_fiber_variable(key, value)
        TRACES[key][0] = true
        fiber = Thread.current
        outer = fiber[key]
        begin
          fiber[key] = value
          yield
        ensure
          fiber[key] = outer
        end
      end

      # Runs the body of a finalizer, which must be safe to repeat. Ruby would drop a signal's exception there, so it
      # is queued for when the finalizers are done.
      def in_finalizer
        yield
      rescue Exception => e # rubocop:disable Lint/RescueException -- a handler may raise anything, or exit
        yield
        Thread.current.raise(e)
      end
    end
  end
  private_constant :Interrupts
end
