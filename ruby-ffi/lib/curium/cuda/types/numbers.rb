# frozen_string_literal: true

module Curium
  module RawCalls
    module Types
      # An integer. Flags may be given as the name of a constant, or as an Array of those.
      class Integral < Type
        attr_reader :range, :array_classes

        def initialize(name, bits, signed:)
          super(name, signed ? :"int#{bits}" : :"uint#{bits}")
          @range = signed ? -(2**(bits - 1))..(2**(bits - 1)) - 1 : 0..(2**bits) - 1
          @array_classes = bits == 8 && name != "int8" ? [UInt8, Bit] : []
          @array_classes |= [Curium.const_get("#{'U' unless signed}Int#{bits}")]
        end

        def number? = true

        def to_c(value, borrowed)
          case value
          when Integer then @range.cover?(value) ? value : raise(RangeError, "#{value} is not in #{@range}")
          when Symbol then to_c(borrowed.constant(value), borrowed)
          when Array then value.map { to_c(_1, borrowed) }.reduce(0, :|)
          else refuse(value, "an Integer")
          end
        end

        def read_list(memory, offset, count)
          case name
          when "char" then memory.get_bytes(offset, count)[/\A[^\0]*/].force_encoding(Encoding::UTF_8)
          when "byte" then memory.get_bytes(offset, count)
          else super
          end
        end
      end

      # The handle of a cuFFT plan, which is an integer.
      class Plan < Integral
        def identity(value) = value
      end

      # A float or a double.
      class Real < Type
        attr_reader :array_classes

        def initialize(name, array_class, native = name.to_sym)
          super(name, native)
          @array_classes = [array_class]
        end

        def number? = true
        def to_c(value, _loans) = value.is_a?(Numeric) && value.real? ? value.to_f : refuse(value, "a real number")
      end

      # A float of 16 bits, which ffi lacks. The library rounds it.
      class Half < Real
        def initialize(name, array_class) = super(name, array_class, :uint16)

        def to_c(value, borrowed) = on_cpu { array_classes.first[super].to_binary.unpack1("S") }
        def to_ruby(bits) = on_cpu { array_classes.first.from_binary([bits].pack("S"))[0] }

        private

        def on_cpu(&) = Context.aside_on("cpu", &)
      end

      # A bool.
      class Bool < Type
        def to_c(value, _loans) = [true, false].include?(value) ? value : refuse(value, "true or false")
        def array_classes = [Bit]
      end
    end
  end
end
