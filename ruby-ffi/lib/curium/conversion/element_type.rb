# frozen_string_literal: true

module Curium
  # What the gem knows of one element type, and how its elements become Ruby's numbers.
  class ElementType
    TRUTHS = { true => 1, false => 0, nil => 0 }.compare_by_identity.freeze
    BITS = TRUTHS.merge(1 => 1, 0 => 0).freeze

    # The significant bits of each float type, and of the parts of each complex one.
    DIGITS = { HFloat: 11, BFloat: 8, SFloat: 24, DFloat: 53, SComplex: 24, DComplex: 53 }.freeze

    attr_reader :name, :kind, :byte_size, :number

    # The class of arrays of this type.
    attr_accessor :array_class

    # @param word [Symbol, nil] ffi's name for an element, or for a part of a complex one
    def initialize(number, name, kind, byte_size, word)
      @number = number
      @name = name
      @kind = kind
      @byte_size = byte_size
      @writer = word && :"write_array_of_#{word}"
      @reader = word && :"read_array_of_#{word}"
    end

    # In the order of their numbers.
    ALL = [
      [:Bit, :bit, 1, :uint8],
      *[1, 2, 4, 8].map { [:"Int#{8 * _1}", :signed, _1, :"int#{8 * _1}"] },
      *[1, 2, 4, 8].map { [:"UInt#{8 * _1}", :unsigned, _1, :"uint#{8 * _1}"] },
      [:HFloat, :float, 2, nil], [:BFloat, :float, 2, nil], [:SFloat, :float, 4, :float], [:DFloat, :float, 8, :double],
      [:SComplex, :complex, 8, :float], [:DComplex, :complex, 16, :double]
    ].each_with_index.map { |row, number| new(number, *row) }.freeze

    # @raise [NArray::CastError] for NArray itself, which has no type
    def self.of(array_class)
      unless array_class.is_a?(Class) && array_class < NArray
        raise NArray::CastError, "#{array_class.inspect} is no element type; name one, such as DFloat"
      end

      array_class.instance_variable_get(:@element_type) || of(array_class.superclass)
    end

    def bit? = kind == :bit
    def complex? = kind == :complex
    def inexact? = kind == :float || complex?

    def promote(other) = ALL[Call.open { |call| call.int32(:curium_promote, number, other.number) }]

    # Whether ffi can read and write its elements.
    def native? = !@reader.nil?

    # The type as which its elements are packed.
    def carrier = native? ? self : ElementType.of(DFloat)

    # Whether the numbers mean the same as elements of this type. A Float may be rounded, but not to a 16-bit type.
    def takes?(numbers)
      integers, others = numbers.partition { _1.is_a?(Integer) }
      integers.minmax.compact.all?(whole_numbers) && (others.empty? || rounds?(others))
    end

    # @return [FFI::MemoryPointer] a flat Array of numbers as elements of the {#carrier}
    def pack(numbers)
      numbers = numbers.flat_map { _1.is_a?(Complex) ? _1.rect : [_1, 0] } if complex?
      numbers = numbers.map(&BITS) if bit? # anything else gives nil, for which ffi raises TypeError
      carrier.write(inexact? ? rounded_to_odd(numbers) : saturated(numbers))
    end

    # @return [Array<Numeric>]
    def unpack(memory, count)
      return memory.__send__(@reader, count) unless complex?

      memory.__send__(@reader, 2 * count).each_slice(2).map { |real, imaginary| Complex(real, imaginary) }
    end

    # What the library should be given for a Ruby value that stands for an element of this type.
    def number_for(value)
      return TRUTHS.fetch(value, value) if bit?

      value.nil? && inexact? ? Float::NAN : value
    end

    protected

    def write(words)
      FFI::MemoryPointer.new(complex? ? byte_size / 2 : byte_size, words.size, false).__send__(@writer, words)
    end

    private

    def whole_numbers
      return 0..1 if bit?

      inexact? ? -(2**DIGITS[name])..(2**DIGITS[name]) : array_class::MIN..array_class::MAX
    end

    def rounds?(numbers)
      return false unless inexact? && native? && (complex? || numbers.none?(Complex))

      return true if DIGITS[name] > 24

      numbers.flat_map(&:rect).all? { !_1.finite? || _1.zero? || _1.abs.between?(SFloat::MIN, SFloat::MAX) }
    end

    # ffi makes an Integer a double first. If that is odd where it is inexact, rounding it again does no harm.
    def rounded_to_odd(numbers)
      return numbers if DIGITS[name] > 24 || numbers.grep(Integer).minmax.compact.all? { _1.bit_length <= 53 }

      numbers.map do |number|
        next number unless number.is_a?(Integer) && (excess = number.bit_length - 52) > 1

        number.anybits?((1 << excess) - 1) ? ((number >> excess) | 1) << excess : number
      end
    end

    # As the library casts floats to integers. ffi would wrap them, or raise.
    def saturated(numbers)
      return numbers unless numbers.any?(Float)

      range = whole_numbers
      numbers.map do |number|
        next number unless number.is_a?(Float)

        number.nan? ? 0 : number.clamp(range).to_i
      end
    end
  end
  private_constant :ElementType
end
