# frozen_string_literal: true

module Curium
  # Steps that Timeout, Ctrl-C and the like must not leave half done. Ruby delivers those as a call returns.
  module Interrupts
    # The fiber variables that any fiber has ever set. To miss one here is much quicker than to look it up.
    EVER_SET = {}.compare_by_identity

    class << self
      # Gives a variable of this fiber a value during the block. No call comes before the one that restores it.
      def with_fiber_variable(key, value)
        EVER_SET[key] = true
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
