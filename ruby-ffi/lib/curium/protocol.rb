# frozen_string_literal: true

module Curium
  # Keeps a curium_call, repeats a function as the library asks, and raises its error.
  module Protocol
    # Where the fields of a curium_call lie.
    GARBAGE = 0
    NONBLOCKING = 4
    MESSAGE = 8
    STREAM = 16
    ORIGIN = 24
    SIZE = 64

    def initialize
      @options = FFI::MemoryPointer.new(SIZE)
      @stream = nil
      @options.put_int64(ORIGIN, @origin = ABI::ORIGIN_ON_DEMAND)
      reset
    end

    # @param stream [Stream, nil] nil for each device's default one
    def use_stream(stream)
      @options.put_uint64(STREAM, (@stream = stream)&.__send__(:id) || 0) unless stream == @stream
    end

    private

    def perform(function, arguments)
      status = ABI::Quick.__send__(function, *(arguments << @options))
      recover(status, function, arguments) unless status == 0
    end

    def reset = @options.put_int32(GARBAGE, ABI::GARBAGE_UNCOLLECTED).put_int32(NONBLOCKING, 1)

    def recover(status, function, arguments)
      until status.zero?
        note_origin
        break if status == ABI::OK_RECORDED

        prepare_retry(status)
        library = @options.get_int32(NONBLOCKING).zero? ? ABI::Blocking : ABI::Quick
        status = library.__send__(function, *arguments)
      end
    ensure
      reset
    end

    # The library renumbers the origin when a profile has recorded something of the call.
    def note_origin
      origin = @options.get_int64(ORIGIN)
      Profiling::Origins.current&.note(@origin = origin) unless origin == @origin
    end

    def prepare_retry(status)
      case status
      when ABI::RETRY_BLOCKING then @options.put_int32(NONBLOCKING, 0)
      when ABI::RETRY_COLLECT then collect(@options.get_int32(GARBAGE) + 1)
      else raise ABI::ERRORS.fetch(status, Error), Values.take_string(@options.get_pointer(MESSAGE))
      end
    end

    def collect(garbage)
      @options.put_int32(GARBAGE, garbage)
      full = garbage == ABI::GARBAGE_FULLY_COLLECTED
      BATCHES.collect(full:)
      Thread.pass if full # finalizers run on one thread at a time, and another may be in the middle of them
    end
  end
  private_constant :Protocol
end
