# frozen_string_literal: true

module Curium
  # A point in a stream's work, to wait for or to time. It marks work that has been started, not pending results.
  class Event
    # Moves the event to the point after all that has been started on the stream so far. Streams that were told to
    # wait for it before keep the earlier point.
    # @return [self]
    def record(stream = Stream.current)
      raise TypeError, "an event is recorded on a Stream, not #{Shown[stream]}" unless stream.is_a?(Stream)

      @owner = Call.open { |call| call.object(:curium_event_record, stream.__send__(:id)) }
      self
    end

    # Whether the work before the event is done. It does not wait.
    def done? = with_id { |call, id| call.int32(:curium_event_is_done, id) == 1 }

    # Waits for the work before the event.
    # @return [self]
    def synchronize = tap { with_id { |call, id| call.invoke(:curium_event_synchronize, id) } }

    # The time between two events of one device. It waits for both.
    # @return [Float] the seconds from +start+ to this event
    def seconds_since(start)
      raise TypeError, "time runs from an Event, not #{Shown[start]}" unless start.is_a?(Event)

      start.__send__(:with_id) do |_, start_id|
        with_id do |call, id|
          call.invoke(:curium_event_elapsed, start_id, id, call.output)
          call.output.get_double(0)
        end
      end
    end

    def inspect = "#<#{self.class}#{' (not recorded)' unless @owner}>"

    private

    def with_id
      owner = @owner or raise Error, "the event has not been recorded; call record first"
      Call.open { |call| yield call, owner.id }
    end
  end
end
