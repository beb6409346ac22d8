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
        def to_c(value, loans, side: :any, element: self.element)
          case value
          when nil, FFI::Pointer then loans.keep(value)
          when NArray then loans.export(checked(value, element), side, writable: !@const)
          when Integer then FFI::Pointer.new(BUILT_IN["uint64"].to_c(value, loans))
          when Symbol then to_c(loans.constant(value), loans)
          when Array then side == :device ? device_list(value, loans, element) : list(value, loans, element)
          else other(value, loans, side, element)
          end
        end

        # @return [FFI::Pointer] to a copy of one value
        def box(value, loans, element = self.element)
          refuse(value, "a String") if text?
          raise TypeError, "cannot tell what type #{value.inspect} is to have; pass a CPU array of it" unless element

          loans.keep(element.allocate).tap { element.write(_1, 0, value, loans) }
        end

        private

        def checked(array, element)
          return array if element.nil? || element.array_classes.any? { array.is_a?(_1) }

          refuse(array, "an array of #{element.array_classes.join(' or ')}")
        end

        def other(value, loans, side, element)
          refuse(value, "an array on the GPU, or a device pointer") if side == :device
          return element.to_c(value, loans).to_ptr if element.is_a?(Record) && !value.is_a?(String)

          case value
          when String then string(value, loans).tap { loans.buffers << _1 unless element }
          when FFI::Struct then element ? refuse(value, "a pointer to #{element.name}") : loans.struct(value).to_ptr
          else value.respond_to?(:to_ptr) ? loans.keep(loans.keep(value).to_ptr) : refuse(value, "a pointer")
          end
        end

        # C gets a copy, since a String may share its bytes with another, and moves them when it grows.
        def string(string, loans)
          raise ArgumentError, "the String has a null byte" if text? && string.b.include?("\0")

          memory = loans.keep(FFI::MemoryPointer.new(string.bytesize + 1).put_bytes(0, string))
          size = string.bytesize
          write_back(string, memory, loans) { memory.read_bytes(size).force_encoding(string.encoding) }
        end

        def list(values, loans, element)
          refuse(values, "a pointer, a String or a Curium array, since the elements have no type here") unless element
          return if values.empty?

          memory = loans.keep(element.allocate(values.size))
          element.write_list(memory, 0, values, loans)
          write_back(values, memory, loans) { Array.new(values.size) { element.read(memory, _1 * element.size) } }
        end

        # Gives a String or an Array what C has changed in its copy. That of a struct's field serves many calls.
        def write_back(original, memory, loans)
          return memory if @const

          before = memory.read_bytes(memory.size)
          written = false
          loans.write_backs << lambda do
            written ||= memory.read_bytes(memory.size) != before
            original.replace(yield) if written
          end
          memory
        end

        # The matrices of a batch, whose addresses are read on the device.
        def device_list(values, loans, element)
          refuse(values, "an array on the GPU, or a device pointer") unless @pointee.end_with?("*")

          inner = self.element
          addresses = values.map { inner.to_c(_1, loans, side: :device, element: inner.element || element).to_i }
          loans.export(Context.aside_on(Context.device) { UInt64.cast(addresses) }, :device, writable: false)
        end
      end

      # A CUdeviceptr, which is an integer.
      class DeviceAddress < Address
        def initialize(...)
          super
          @native = FFI::Type::UINT64
        end

        def to_c(value, loans, side: :device, **) = super(value, loans, side:).to_i
      end
    end
  end
end
