# frozen_string_literal: true

require_relative "argument_lists"
require_relative "protocol"
require_relative "values"

module Curium
  # The memory that a call into the C library needs, and the ways to take its result.
  #
  # One is borrowed for each use rather than kept per thread, because a finalizer, a signal handler or
  # another fiber can run between a call and the reading of its result.
  class Call
    include Protocol
    include ArgumentLists

    INFO_SIZE = 16 + (8 * ABI::MAX_RANK)
    IDLE = [] # rubocop:disable Style/MutableConstant -- the GVL makes pop and push atomic

    def self.open
      call = IDLE.pop || new
      call.use_stream(Thread.current[:curium_stream]) unless Interrupts::STREAM_TRACE.empty?
      call.use_trace unless Interrupts::COMPILE_TRACE.empty?
      yield call
    ensure
      IDLE.push(call) if call
    end

    # Room for any one result but a handle.
    attr_reader :output

    def initialize
      super
      @output = FFI::MemoryPointer.new(INFO_SIZE)
      @handle = FFI::MemoryPointer.new(:uint64)
    end

    # Calls a function, repeats it as the library asks, and raises its error.
    def invoke(function, *arguments) = perform(function, arguments)

    # Calls a function whose one result is an int32_t.
    def int32(function, *arguments)
      perform(function, arguments << @output)
      @output.read_int32
    end

    # Calls a function whose one result is an address.
    def pointer(function, *arguments)
      perform(function, arguments << @output)
      @output.read_pointer
    end

    # Calls a function whose one result is a handle, and yields that, which is released afterwards.
    # The block must make its own calls through another Call.
    def borrow(function, *arguments)
      perform(function, arguments << @handle)
      yield @handle.read_uint64
    ensure
      ABI::Quick.curium_release_all(@handle, 1, nil) # an interrupt could follow any call that came before it
      @handle.write_uint64(0)
    end

    # Calls a function whose one result is an array.
    # @return [Handle, nil] nil if the function gave none
    def handle(function, *arguments) = own(function, arguments) { owner_for(_1) }

    # Calls a function whose one result is a view of +base+.
    # @param extracts [Boolean] whether a view with no axes gives its number instead
    # @return [NArray, Numeric]
    def view(base, function, arguments, extracts: false) = result(function, arguments, nil, base, extracts)

    # Calls a function whose one result is a new array, and gives that to the current scope.
    def array(function, *arguments) = result(function, arguments, nil, nil, false)

    # As {#array}, but an array with no axes gives its number.
    def extracted(function, *arguments) = result(function, arguments, nil, nil, true)

    # As {#array}, into an object that has been allocated.
    def fill(array, function, *arguments) = result(function, arguments, array, nil, false)

    # Calls a function whose last parameters are its results, which are new arrays.
    # @param wanted [Array<Boolean>] for each result, whether to ask for it
    # @return [Array<NArray, nil>] nil for one that was not asked for, or not given
    def arrays(function, *arguments, wanted:)
      slots = wanted.map { FFI::MemoryPointer.new(:uint64) if _1 }
      perform(function, arguments.concat(slots))
      slots.map { |slot| claim(slot) if slot }
    ensure
      slots&.each { release_handle(_1) if _1 } # what an interrupt left unowned
    end

    # As {#arrays}, for a function whose last parameter is room for +count+ of them.
    def list(function, *arguments, count:)
      slots = FFI::MemoryPointer.new(:uint64, count)
      perform(function, arguments << slots)
      Array.new(count) { claim(slots[_1]) }
    ensure
      count.times { release_handle(slots[_1]) } if slots
    end

    # Calls a function whose one result is the handle of something other than an array.
    # @return [Owner]
    def object(function, *arguments) = own(function, arguments) { Owner.new(_1) }

    # Adds reserved handles to an empty list.
    def reserve(ids, count)
      slots = FFI::MemoryPointer.new(:uint64, count)
      invoke(:curium_reserve_handles, slots, count)
    ensure
      ids.replace(slots.read_array_of_uint64(count)) if slots && slots.read_uint64 != 0
    end

    # @return [FFI::Pointer] the curium_array_info of a live handle, valid until the next use
    def describe(id)
      ABI::Quick.curium_array_describe(id, @output, nil)
      @output
    end

    # Calls a function whose one result is a number in a curium_value.
    def number(function, *arguments)
      perform(function, arguments << @output)
      Values.read(@output)
    end

    # Gives a new handle to an array that has been allocated, and unless it is a view of +base+, to the current scope.
    def adopt(array, id, weight, base)
      invoke(:curium_scope_add, Scope.current, id) unless base || Interrupts::SCOPE_TRACE.empty? || !Scope.current
      array.__send__(:take_handle, id, weight, base)
    end

    # The value of an array of one element.
    def item(id) = number(:curium_array_item, id)

    # @return [Handle] for the new handle of an array
    def owner_for(id) = Handle.new(id, ElementType::ALL[describe(id).get_int32(Handle::DTYPE)])

    private

    # Calls a function whose one result is a handle, for which the block makes an owner.
    def own(function, arguments)
      id = perform_for_handle(function, arguments, @handle)
      owner = yield id unless id == 0
    ensure
      # An interrupt, such as a timeout, may come before there is an owner.
      owner ? @handle.write_uint64(0) : release_handle(@handle)
    end

    def result(function, arguments, array, base, extracts)
      id = perform_for_handle(function, arguments, @handle)
      weight = ABI::Quick.curium_array_weigh(id)
      return item(id) if extracts && weight >= ABI::HAS_NO_AXES

      array ||= ElementType::ALL[weight % ABI::DEFERRED_LARGE].array_class.allocate
      owner = adopt(array, id, weight, base)
    ensure
      owner ? @handle.write_uint64(0) : release_handle(@handle) # an interrupt may come before there is an owner
    end

    def claim(slot)
      id = slot.read_uint64
      Scope.adopt(owner_for(id).tap { slot.write_uint64(0) }, self).to_narray unless id.zero?
    end
  end
  private_constant :Call
end
