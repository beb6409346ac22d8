# frozen_string_literal: true

module Curium
  # Ruby's arrays, numbers and lists of integers as the C library takes and gives them.
  module Values
    SIZE = 24 # of a curium_value: its kind, then two words
    WORDS = 3
    ARRAY = 0
    INTEGER = 1
    UNSIGNED = 2
    REAL = 3
    COMPLEX = 4
    LIST = 5
    BIG_INTEGER = 6
    NONE = 7
    TRACED = 8

    # An array that stands for a Ruby Array, and so raises the kind of a result but not its width.
    List = Struct.new(:array)

    # An optional argument that is left out.
    Absent = Class.new
    ABSENT = Absent.new.freeze

    class << self
      # Writes a curium_value. The caller keeps an array alive until the call returns.
      def write(memory, offset, value)
        case value
        when NArray then memory.put_int64(offset, ARRAY).put_uint64(offset + 8, Handle.id_of(value))
        when Float then memory.put_int64(offset, REAL).put_double(offset + 8, value)
        when Integer then write_integer(memory, offset, value)
        else write_rare(memory, offset, value)
        end
      end

      # Reads the number in a curium_value.
      def read(memory)
        case memory.get_int64(0)
        when REAL then memory.get_double(8)
        when INTEGER then memory.get_int64(8)
        when UNSIGNED then memory.get_uint64(8)
        when TRACED then (Compiling.trace || Differentiating::Numbers).number_at(memory.get_uint64(8))
        else Complex(memory.get_double(8), memory.get_double(16))
        end
      end

      # Lengths, axes or positions as int64_t.
      def pack(integers) = integers.each { int64(_1) }.pack("q*")

      # Checks what +pack+ would wrap silently. It truncates a Float, as Numo does.
      # @return the value
      def int64(value)
        return value if value.is_a?(Integer) && value.bit_length < 64
        raise TypeError, "#{Shown[value]} is not an integer" unless value.is_a?(Numeric) && value.real?
        raise RangeError, "#{value} does not fit in 64 bits" if !value.finite? || value.to_int.bit_length > 63

        value
      end

      # Copies and frees a string that the library handed over.
      def take_string(pointer) = take_path(pointer)&.scrub

      # The same, but it keeps the bytes that are not UTF-8.
      def take_path(pointer)
        pointer.read_string.force_encoding(Encoding::UTF_8) unless pointer.null?
      ensure
        ABI::Quick.curium_string_free(pointer)
      end

      # @return [Array<Integer>] the numbers as {pack} takes them
      def integers(numbers) = pack(numbers).unpack("q*")

      private

      def write_rare(memory, offset, value)
        case value
        when Complex then memory.put_int64(offset, COMPLEX).put_array_of_double(offset + 8, value.rect.map(&:to_f))
        when TracedNumber then write(memory, offset, value.__send__(:array)).put_int64(offset, TRACED)
        when Numeric then write(memory, offset, value.to_f)
        when List then write(memory, offset, value.array).put_int64(offset, LIST)
        when ABSENT then memory.put_int64(offset, NONE)
        else raise TypeError, "#{Shown[value]} is neither a number nor an array"
        end
      end

      def write_integer(memory, offset, value)
        return memory.put_int64(offset, INTEGER).put_int64(offset + 8, value) if value.bit_length < 64
        return memory.put_int64(offset, UNSIGNED).put_uint64(offset + 8, value) if value.between?(0, (2**64) - 1)

        nearest = value.clamp(-Float::MAX, Float::MAX).to_f
        rest = value - nearest.to_i
        rest = rest.remainder(2**62) + ((rest <=> 0) * (2**62)) if rest.abs > 2**62
        memory.put_int64(offset, BIG_INTEGER).put_double(offset + 8, nearest).put_int64(offset + 16, rest)
      end
    end
  end
  private_constant :Values
end
