# frozen_string_literal: true

require_relative "../fields"

module Curium
  module RawCalls
    module Types
      # A struct or a union, which has a class of ffi's. A Hash of fields serves for one, and so does an Array.
      class Record < Type
        # Where a field lies. A bit field has a shift and a width.
        class Field
          attr_reader :type, :offset

          def initialize(type, offset, shift = nil, width = nil)
            @type = type
            @offset = offset
            @shift = shift
            @width = width
          end

          def read(memory) = type.read(memory, offset).then { @width ? _1[@shift, @width] : _1 }

          def write(memory, value, borrowed)
            type.write(memory, offset, @width ? merged(type.read(memory, offset), value, borrowed) : value, borrowed)
          end

          private

          def merged(around, value, borrowed)
            bits = type.to_c(value, borrowed)
            raise RangeError, "#{bits} does not fit in #{@width} bits" if bits.bit_length > @width

            around ^ ((around[@shift, @width] ^ bits) << @shift)
          end
        end

        COMPLEX = { "float2" => SComplex, "double2" => DComplex }.freeze

        # @return [Class]
        attr_reader :public_form

        # @return [Hash{Symbol => Field}]
        attr_reader :fields

        attr_reader :library

        # @param base [Class] FFI::Struct or FFI::Union
        def initialize(name, library, base, (size, alignment, *cells))
          @library = library
          @fields = cells.map { _1.split(":") }.to_h do |field, type, *place|
            [field.to_sym, Field.new(library.type(type), *place.map(&:to_i))]
          end
          @public_form = Fields.new_class(base, self, "#{CUDA}::#{library.name}::#{name}", size.to_i, alignment.to_i)
          super(name, @public_form.by_value)
        end

        def array_classes = COMPLEX.key?(name) ? [COMPLEX[name]] : super
        def number? = COMPLEX.key?(name)

        # The allocator promises less than some structs need.
        def allocate(count = 1)
          bytes = size * [count, 1].max
          memory = FFI::MemoryPointer.new(bytes + public_form.alignment)
          memory.slice(-memory.address % public_form.alignment, bytes)
        end

        # @return [FFI::Struct] over the memory itself
        def read(memory, offset) = public_form.new(memory.slice(offset, size))

        def write(memory, offset, value, borrowed)
          memory.put_bytes(offset, to_c(value, borrowed).to_ptr.read_bytes(size))
        end

        def to_c(value, borrowed)
          borrowed.struct(value.is_a?(public_form) ? value : public_form.new(field_values(value)))
        end

        private

        def field_values(value)
          return { x: 1, y: 1, z: 1 }.merge(listed(value.is_a?(Integer) ? [value] : value)) if name == "dim3"

          listed(value.is_a?(Numeric) && number? ? value.rect : value)
        end

        def listed(values)
          return values if values.is_a?(Hash)
          return fields.keys.first(values.size).zip(values).to_h if values.is_a?(Array) && values.size <= fields.size

          refuse(values, number? ? "a number" : "a #{name}, or a Hash of its fields")
        end
      end
    end
  end
end
