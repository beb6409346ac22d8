# frozen_string_literal: true

module Curium
  module RawCalls
    module Types
      # A kernel's arguments, which C passes as a list of pointers to their values. An Array of the values serves.
      class Arguments < Address
        FLOATS = { 2 => "half", 4 => "float", 8 => "double" }.freeze
        POINTER_SIZE = 8

        # @yield [Integer] the index of a parameter, for its size in bytes. Without sizes, a Float is refused
        def to_c(values, borrowed, **)
          return super unless values.is_a?(Array)

          pointers = values.each_with_index.map do |value, index|
            borrowed.naming("argument #{index}") do
              borrowed.keep(boxed(value, block_given? ? yield(index) : nil, borrowed))
            end
          end
          # The driver refuses a null entry, where it would read beyond a list that is too short.
          borrowed.keep(FFI::MemoryPointer.new(:pointer, values.size + 1).write_array_of_pointer(pointers))
        end

        private

        def boxed(value, size, borrowed)
          case value
          when Integer then box(value, borrowed, integer_type(value, size || POINTER_SIZE))
          when Float then box(value, borrowed, BUILT_IN[FLOATS[size]] || refuse_float(value, size))
          when FFI::MemoryPointer then sized(value, size)
          when FFI::Struct then sized(borrowed.struct(value).to_ptr.slice(0, value.size), size)
          when String then sized(FFI::MemoryPointer.new(value.bytesize).put_bytes(0, value), size)
          else sized(address(value, borrowed), size)
          end
        end

        def integer_type(value, size)
          BUILT_IN["#{'u' unless value.negative?}int#{8 * size}"] or refuse(value, "a value of #{size} bytes")
        end

        def refuse_float(value, size)
          refuse(value, size ? "a value of #{size} bytes" : "a Float as its bytes, such as [x].pack('f')")
        end

        # Nothing says whether the kernel writes, so a frozen array passes.
        def address(value, borrowed)
          pointer = value.is_a?(NArray) ? borrowed.export(value, :device, writable: nil) : pointer_to(value, borrowed)
          FFI::MemoryPointer.new(:pointer).tap { _1.write_pointer(pointer) }
        end

        def pointer_to(value, borrowed) = @library.type("void const*").to_c(value, borrowed, side: :device)

        def sized(memory, size)
          return memory if size.nil? || memory.size == size

          raise TypeError, "the kernel takes #{size} bytes here, not #{memory.size}"
        end
      end
    end
  end
end
