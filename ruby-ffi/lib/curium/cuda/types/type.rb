# frozen_string_literal: true

module Curium
  module RawCalls
    module Types
      # A C type. Each kind has +to_c+, which checks a Ruby value and gives what ffi should pass for it.
      class Type
        # @return [String] as the tables spell it
        attr_reader :name

        # @return [FFI::Type]
        attr_reader :native

        def initialize(name, native)
          @name = name
          @native = FFI.find_type(native)
        end

        def size = native.size
        def to_ruby(value) = value
        def read(memory, offset) = to_ruby(memory.get(native, offset))
        def write(memory, offset, value, borrowed) = memory.put(native, offset, to_c(value, borrowed))

        # @return [FFI::Pointer] zeroed memory for some values
        def allocate(count = 1) = FFI::MemoryPointer.new(size, [count, 1].max)

        # @return [Array, String] some values that lie one after another
        def read_list(memory, offset, count) = Array.new(count) { read(memory, offset + (_1 * size)) }

        def write_list(memory, offset, values, borrowed)
          values.each_with_index { |value, index| write(memory, offset + (index * size), value, borrowed) }
        end

        # @return [Array<Class>] the classes of the arrays that a pointer to this type may be given
        def array_classes = [UInt8]

        # Whether a pointer to this type may be given a number, to point to a copy of it.
        def number? = false

        private

        def refuse(value, expected)
          found = value.is_a?(NArray) ? "an array of #{value.class}" : Shown[value]
          raise TypeError, "expected #{expected}, not #{found}"
        end
      end
    end
  end
end
