# frozen_string_literal: true

module Curium
  # The part of {Protocol} that says where the calls' work goes: to which stream, or into which trace.
  module Destination
    # @param stream [Stream, nil] nil for each device's default one
    def use_stream(stream)
      @options.put_uint64(Protocol::STREAM, (@stream = stream)&.__send__(:id) || 0) unless stream == @stream
    end

    # Makes the calls part of this fiber's trace, if it has one, with the user's line as their origin.
    def use_trace
      trace = Thread.current[:curium_trace]
      return unless trace || @tracing

      use_origin(trace ? trace.origin : ABI::ORIGIN_ON_DEMAND)
      @options.put_uint64(Protocol::TRACE, trace ? trace.id : 0)
      @tracing = !trace.nil?
    end

    # Gives the calls an origin, until the next {#use_trace}.
    def use_origin(origin)
      @tracing = true
      @options.put_int64(Protocol::ORIGIN, @origin = origin)
    end
  end
  private_constant :Destination
end
