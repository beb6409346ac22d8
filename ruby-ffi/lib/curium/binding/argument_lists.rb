# frozen_string_literal: true

require_relative "values"

module Curium
  # The memory in which a {Call} passes lists.
  module ArgumentLists
    MAX_VALUES = 24
    MAX_INTEGERS = 48

    def initialize
      super
      @values = FFI::MemoryPointer.new(MAX_VALUES * Values::SIZE)
      @integers = FFI::MemoryPointer.new(:int64, MAX_INTEGERS)
    end

    # @return [FFI::Pointer] arrays and numbers as curium_values, valid until the next use
    def values(list)
      memory = list.size <= MAX_VALUES ? @values : FFI::MemoryPointer.new(Values::SIZE, list.size)
      offset = -Values::SIZE
      list.each { |value| Values.write(memory, offset += Values::SIZE, value) }
      memory
    end

    # As {Values.pack}, but quicker for a short list.
    # @return [FFI::Pointer, String] the numbers as int64_t, valid until the next use
    def integers(list)
      list.size <= MAX_INTEGERS ? @integers.put_array_of_int64(0, list) : Values.pack(list)
    rescue TypeError, RangeError
      Values.pack(list) # which gives a clearer message
    end
  end
  private_constant :ArgumentLists
end
