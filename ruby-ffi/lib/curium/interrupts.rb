# frozen_string_literal: true

module Curium
  # Steps that Timeout, Ctrl-C and the like must not leave half done. Ruby delivers those as a call returns.
  module Interrupts
    # It has an entry for each fiber variable that is set, on any fiber. To find it empty is much quicker than to look
    # one up.
    SETTINGS = {}.compare_by_identity

    class << self
      # Gives a variable of this fiber a value during the block. No call comes before the one that restores it.
      def with_fiber_variable(key, value)
        fiber = Thread.current
        outer = fiber[key]
        begin
          SETTINGS[entry = Object.new] = true
          fiber[key] = value
          yield
        ensure
          fiber[key] = outer
          SETTINGS.delete(entry)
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
