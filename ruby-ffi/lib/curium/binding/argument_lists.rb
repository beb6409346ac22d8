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

    # As {#values}, but an Array is a list with its length first, and +nil+ is absent. One write of all the words is
    # quicker than two for each value.
    # @return [Array<Integer>] the fields of each curium_value in turn
    def words(list, all = [])
      index = -1
      while (index += 1) < list.size # which is quicker than a block
        case (value = list[index]) # whose calls have one receiver each, and so stay in Ruby's inline caches
        when NArray then all.push(Values::ARRAY, value.instance_variable_get(:@handle_id), 0)
        when Integer then value.bit_length < 64 ? all.push(Values::INTEGER, value, 0) : all.concat(words_of(value))
        when Array then words(value, all.push(Values::INTEGER, value.size, 0))
        when Float then all.push(Values::REAL, @values.put_double(0, value).read_int64, 0)
        when nil then all.push(Values::NONE, 0, 0)
        else all.concat(words_of(value))
        end
      end
      all
    end

    # @return [FFI::Pointer] room for MAX_VALUES curium_values, until the next use
    def value_memory = @values

    # @return [FFI::Pointer] valid until the next use
    def memory_with(words)
      memory = words.size <= MAX_VALUES * Values::WORDS ? @values : FFI::MemoryPointer.new(:uint64, words.size)
      memory.put_array_of_uint64(0, words)
    end

    # As {Values.pack}, but quicker for a short list.
    # @return [FFI::Pointer, String] the numbers as int64_t, valid until the next use
    def integers(list)
      list.size <= MAX_INTEGERS ? @integers.put_array_of_int64(0, list) : Values.pack(list)
    rescue TypeError, RangeError
      Values.pack(list) # which gives a clearer message
    end

    private

    def words_of(number) = Values.write(@values, 0, number).get_array_of_uint64(0, Values::WORDS)
  end
  private_constant :ArgumentLists
end
