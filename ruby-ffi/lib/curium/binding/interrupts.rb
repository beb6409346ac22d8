# frozen_string_literal: true

module Curium
  # Steps that Timeout, Ctrl-C and the like must not leave half done. Ruby delivers those as a call returns.
  module Interrupts
    # For each fiber variable, a list that is empty until some fiber sets it. It is quicker to ask than the fiber.
    TRACES = Hash.new { |traces, key| traces[key] = [] }
    SCOPE_TRACE = TRACES[:curium_scope]
    STREAM_TRACE = TRACES[:curium_stream]
    COMPILE_TRACE = TRACES[:curium_trace]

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
    end
  end
  private_constant :Interrupts
end
