# frozen_string_literal: true

require_relative "values"

module Curium
  # The memory that a call into the C library needs, and the protocol around the call.
  #
  # One is borrowed for each use rather than kept per thread, because a finalizer, a signal handler or
  # another fiber can run between a call and the reading of its result.
  class Call
    # Where the fields of a curium_call lie.
    GARBAGE = 0
    NONBLOCKING = 4
    MESSAGE = 8

    MAX_VALUES = 4
    INFO_SIZE = 16 + (8 * ABI::MAX_RANK)
    IDLE = [] # rubocop:disable Style/MutableConstant -- the GVL makes pop and push atomic

    def self.open
      call = IDLE.pop || new
      yield call
    ensure
      IDLE.push(call) if call
    end

    # Room for any one result but a handle.
    attr_reader :output

    def initialize
      @options = FFI::MemoryPointer.new(MESSAGE + 8)
      @output = FFI::MemoryPointer.new(INFO_SIZE)
      @handle = FFI::MemoryPointer.new(:uint64)
      @values = FFI::MemoryPointer.new(MAX_VALUES * Values::SIZE)
      reset
    end

    # Calls a function, repeats it as the library asks, and raises its error.
    def invoke(function, *arguments) = perform(function, arguments)

    # Calls a function whose one result is an int32_t.
    def int32(function, *arguments)
      perform(function, arguments << @output)
      @output.read_int32
    end

    # Calls a function whose one result is a handle, and yields that, which is released afterwards.
    def borrow(function, *arguments)
      perform(function, arguments << @handle)
      yield @handle.read_uint64
    ensure
      release_handle
    end

    # Calls a function whose one result is an array.
    # @return [Handle, nil] nil if the function gave none
    def handle(function, *arguments) = own { perform(function, arguments << @handle) }

    # Calls a function whose one result is a new array, and gives that to the current scope.
    def array(function, *arguments) = Scope.adopt(own { perform(function, arguments << @handle) }, self).to_narray

    # As {#array} for curium_apply. Every operator comes through here, so it makes no list of arguments.
    def apply(number, operands)
      list = values(operands)
      handle = own do
        status = ABI::Quick.curium_apply(number, list, operands.size, @handle, @options)
        recover(status, :curium_apply, [number, list, operands.size, @handle, @options]) unless status == 0
      end
      Scope.adopt(handle, self).to_narray
    end

    # @return [FFI::Pointer] the curium_array_info of a live handle, valid until the next use
    def describe(id)
      ABI::Quick.curium_array_describe(id, @output, nil)
      @output
    end

    # @return [Handle] the owner of a new handle to an array
    def owner_for(id) = Handle.new(id, ElementType::ALL[describe(id).get_int32(Handle::DTYPE)])

    # Whether the array that the last call made has no elements.
    def made_empty? = @output.get_int32(Handle::FLAGS) & ABI::ARRAY_EMPTY != 0

    # Calls a function whose one result is a number in a curium_value.
    def number(function, *arguments)
      perform(function, arguments << @output)
      Values.read(@output)
    end

    # The value of an array of one element.
    def item(id) = number(:curium_array_item, id)

    # @return [FFI::Pointer] arrays and numbers as curium_values, valid until the next use
    def values(list)
      offset = -Values::SIZE
      list.each { |value| Values.write(@values, offset += Values::SIZE, value) }
      @values
    end

    private

    def perform(function, arguments)
      status = ABI::Quick.__send__(function, *(arguments << @options))
      recover(status, function, arguments) unless status == 0
    end

    # Gives an owner to the array that the block's call makes.
    def own
      yield
      id = @handle.read_uint64
      owner = owner_for(id) unless id == 0
    ensure
      # An interrupt, such as a timeout, may come before there is an owner.
      owner ? @handle.write_uint64(0) : release_handle
    end

    def reset = @options.put_int32(GARBAGE, ABI::GARBAGE_UNCOLLECTED).put_int32(NONBLOCKING, 1)

    def release_handle
      id = @handle.read_uint64
      return if id.zero?

      @handle.write_uint64(0)
      ABI::Quick.curium_release(id, nil)
    end

    def recover(status, function, arguments)
      until status.zero?
        prepare_retry(status)
        library = @options.get_int32(NONBLOCKING).zero? ? ABI::Blocking : ABI::Quick
        status = library.__send__(function, *arguments)
      end
    ensure
      reset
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
      GC.start(full_mark: full)
      Thread.pass if full # finalizers run on one thread at a time, and another may be in the middle of them
    end
  end
  private_constant :Call
end
