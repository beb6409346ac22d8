# frozen_string_literal: true

module Curium
  module RawCalls
    module Types
      # A pointer. A side says where its memory must be: +:host+, +:device+ or +:any+.
      class Address < Type
        # @param pointee [String] spelt, since a struct may point to itself
        def initialize(name, library, pointee = "void", const: false)
          super(name, :pointer)
          @library = library
          @pointee = pointee
          @const = const
        end

        # @return [Type, nil] nil for void
        def element = (@element ||= @library.type(@pointee) unless @pointee == "void")

        def const? = @const
        def text? = @const && @pointee == "char"
        def array_classes = [UInt64, Int64]

        def to_ruby(pointer)
          return pointer unless text?

          pointer.read_string.force_encoding(Encoding::UTF_8) unless pointer.null?
        end

        # @param element [Type, nil] for a <tt>void*</tt> whose type another argument gives
        def to_c(value, borrowed, side: :any, element: self.element)
          case value
          when nil, FFI::Pointer then borrowed.keep(value)
          when NArray then borrowed.export(checked(value, element), side, writable: !@const)
          when Integer then FFI::Pointer.new(BUILT_IN["uint64"].to_c(value, borrowed))
          when Symbol then to_c(borrowed.constant(value), borrowed)
          when Array then side == :device ? device_list(value, borrowed, element) : list(value, borrowed, element)
          else other(value, borrowed, side, element)
          end
        end

        # @return [FFI::Pointer] to a copy of one value
        def box(value, borrowed, element = self.element)
          refuse(value, "a String") if text?
          raise TypeError, "cannot tell what type #{value.inspect} is to have; pass a CPU array of it" unless element

          borrowed.keep(element.allocate).tap { element.write(_1, 0, value, borrowed) }
        end

        private

        def checked(array, element)
          return array if element.nil? || element.array_classes.any? { array.is_a?(_1) }

          refuse(array, "an array of #{element.array_classes.join(' or ')}")
        end

        def other(value, borrowed, side, element)
          refuse(value, "an array on the GPU, or a device pointer") if side == :device
          return element.to_c(value, borrowed).to_ptr if element.is_a?(Record) && !value.is_a?(String)

          case value
          when String then string(value, borrowed).tap { borrowed.buffers << _1 unless element }
          when FFI::Struct then element ? refuse(value, "a pointer to #{element.name}") : borrowed.struct(value).to_ptr
          else value.respond_to?(:to_ptr) ? borrowed.keep(borrowed.keep(value).to_ptr) : refuse(value, "a pointer")
          end
        end

        # C gets a copy, since a String may share its bytes with another, and moves them when it grows.
        def string(string, borrowed)
          raise ArgumentError, "the String has a null byte" if text? && string.b.include?("\0")

          memory = borrowed.keep(FFI::MemoryPointer.new(string.bytesize + 1).put_bytes(0, string))
          size = string.bytesize
          write_back(string, memory, borrowed) { memory.read_bytes(size).force_encoding(string.encoding) }
        end

        def list(values, borrowed, element)
          refuse(values, "a pointer, a String or a Curium array, since the elements have no type here") unless element
          return if values.empty?

          memory = borrowed.keep(element.allocate(values.size))
          element.write_list(memory, 0, values, borrowed)
          write_back(values, memory, borrowed) { Array.new(values.size) { element.read(memory, _1 * element.size) } }
        end

        # Gives a String or an Array what C has changed in its copy. That of a struct's field serves many calls.
        def write_back(original, memory, borrowed)
          return memory if @const

          before = memory.read_bytes(memory.size)
          written = false
          borrowed.write_backs << lambda do
            written ||= memory.read_bytes(memory.size) != before
            original.replace(yield) if written
          end
          memory
        end

        # The matrices of a batch, whose addresses are read on the device.
        def device_list(values, borrowed, element)
          refuse(values, "an array on the GPU, or a device pointer") unless @pointee.end_with?("*")

          inner = self.element
          addresses = values.map { inner.to_c(_1, borrowed, side: :device, element: inner.element || element).to_i }
          borrowed.export(Context.aside_on(Context.device) { UInt64.cast(addresses) }, :device, writable: false)
        end
      end

      # A CUdeviceptr, which is an integer.
      class DeviceAddress < Address
        def initialize(...)
          super
          @native = FFI::Type::UINT64
        end

        def to_c(value, borrowed, side: :device, **) = super(value, borrowed, side:).to_i
      end
    end
  end
end
