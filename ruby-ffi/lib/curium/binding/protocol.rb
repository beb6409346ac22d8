# frozen_string_literal: true

require_relative "cancellable"
require_relative "destination"
require_relative "forking"
require_relative "waiting"

module Curium
  # Keeps a curium_call, repeats a function as the library asks, and raises its error.
  module Protocol
    include Destination

    # Where the fields of a curium_call lie.
    GARBAGE = 0
    NONBLOCKING = 4
    MESSAGE = 8
    STREAM = 16
    ORIGIN = 24
    AWAITED = 32
    WAITS_OUTSIDE = 40
    CANCEL = 48
    TRACE = 56
    SIZE = 64

    class << self
      # Those of the profile that is running. They are here so that no call autoloads, which fails in a signal handler.
      attr_accessor :origins
    end

    def initialize
      @options = FFI::MemoryPointer.new(SIZE)
      @options.put_pointer(AWAITED, @awaited = FFI::MemoryPointer.new(:uint64))
      @cancel = FFI::MemoryPointer.new(:int32)
      @stream = nil
      @tracing = false
      @options.put_int64(ORIGIN, @origin = ABI::ORIGIN_ON_DEMAND)
      reset
    end

    private

    def perform(function, arguments)
      status = ABI::Quick.__send__(function, *(arguments << @options))
      recover(status, function, arguments) unless status == 0
    end

    # Most such functions have three more parameters. A splat would take as long as one of them does.
    def perform_for_handle(function, arguments, slot)
      status = if arguments.size == 3
                 ABI::Quick.__send__(function, arguments[0], arguments[1], arguments[2], slot, @options)
               else
                 ABI::Quick.__send__(function, *arguments, slot, @options)
               end
      recover(status, function, [*arguments, slot, @options]) unless status == 0
      slot.read_uint64
    end

    def reset
      @options.put_int32(GARBAGE, ABI::GARBAGE_UNCOLLECTED).put_int32(NONBLOCKING, 1)
              .put_int64(WAITS_OUTSIDE, 1).put_uint64(CANCEL, 0)
    end

    def recover(status, function, arguments)
      until status.zero?
        note_origin
        break if status == ABI::OK_RECORDED

        prepare_retry(status)
        status = repeat(function, arguments)
      end
    ensure
      reset
      release_handle(@awaited)
    end

    def repeat(function, arguments)
      return ABI::Quick.__send__(function, *arguments) unless @options.get_int32(NONBLOCKING).zero?
      return Forking.held_off { ABI::Blocking.__send__(function, *arguments) } if @options.get_uint64(CANCEL).zero?

      Cancellable.run(@cancel, method(:drop_message)) { ABI::Blocking.__send__(function, *arguments) }
    end

    def drop_message(status)
      ABI::Quick.curium_string_free(@options.get_pointer(MESSAGE)) if status.between?(1, ABI::RETRY_COLLECT - 1)
    end

    # The library renumbers the origin when a profile has recorded something of the call.
    def note_origin
      origin = @options.get_int64(ORIGIN)
      Protocol.origins&.note(@origin = origin) unless origin == @origin
    end

    def prepare_retry(status)
      case status
      when ABI::RETRY_BLOCKING then allow_blocking
      when ABI::RETRY_CANCELLABLE then @options.put_int32(NONBLOCKING, 0).put_pointer(CANCEL, @cancel)
      when ABI::RETRY_COLLECT then collect(@options.get_int32(GARBAGE) + 1)
      else raise_error(status, Values.take_string(@options.get_pointer(MESSAGE)))
      end
    end

    def raise_error(status, message) = raise(Kernels::ERRORS[message] || ABI::ERRORS.fetch(status, Error), message)

    # A profile shows only the waits that are made in the library.
    def allow_blocking
      event = @awaited.read_uint64
      Waiting.for_event(event) unless event == 0 || Protocol.origins
      release_handle(@awaited)
      @options.put_int32(NONBLOCKING, 0).put_int64(WAITS_OUTSIDE, Protocol.origins ? 0 : 1)
    end

    def collect(garbage)
      @options.put_int32(GARBAGE, garbage)
      full = garbage == ABI::GARBAGE_FULLY_COLLECTED
      Compiling.forget_older_recordings if full
      BATCHES.collect(full:)
      Waiting.for_finalizers if full
    end

    def release_handle(slot)
      id = slot.read_uint64
      return if id.zero?

      slot.write_uint64(0)
      ABI::Quick.curium_release(id, nil)
    end
  end
  private_constant :Protocol
end
