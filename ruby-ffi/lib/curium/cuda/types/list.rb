# frozen_string_literal: true

module Curium
  module RawCalls
    module Types
      # An array inside a struct. It reads as a copy, which is frozen so that a write to it is not lost unnoticed.
      class List < Type
        def initialize(element, length)
          super("#{element.name}[#{length}]", FFI::ArrayType.new(element.native, length))
          @element = element
          @length = length
        end

        def read(memory, offset) = @element.read_list(memory, offset, @length).freeze

        # What the value leaves over is zeroed.
        def write(memory, offset, value, borrowed)
          bytes = value.is_a?(String) && @element.size == 1
          refuse(value, "an Array") unless bytes || value.is_a?(Array)
          check_length(bytes ? value.bytesize : value.size)

          copy = allocate
          bytes ? copy.put_bytes(0, value) : @element.write_list(copy, 0, value, borrowed)
          memory.put_bytes(offset, copy.read_bytes(size))
        end

        private

        def check_length(length)
          raise ArgumentError, "#{length} elements do not fit in #{name}" if length > @length
        end
      end
    end
  end
end
