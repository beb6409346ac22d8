# frozen_string_literal: true

module Curium
  # What the gem knows of one element type, and how its elements become Ruby's numbers.
  class ElementType
    TRUTHS = { true => 1, false => 0, nil => 0 }.compare_by_identity.freeze
    BITS = TRUTHS.merge(1 => 1, 0 => 0).freeze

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

    # Whether ffi can read and write its elements. The others travel as DFloat.
    def native? = !@reader.nil?

    # @return [FFI::MemoryPointer] a flat Array of numbers as elements
    def pack(numbers)
      memory = FFI::MemoryPointer.new(byte_size, numbers.size, false)
      numbers = numbers.flat_map { _1.is_a?(Complex) ? _1.rect : [_1, 0] } if complex?
      numbers = numbers.map(&BITS) if bit? # anything else gives nil, for which ffi raises TypeError
      numbers = saturated(numbers) if !inexact? && numbers.any?(Float)
      memory.__send__(@writer, numbers)
    end

    # @return [Array<Numeric>]
    def unpack(memory, count)
      return memory.__send__(@reader, count) unless complex?

      memory.__send__(@reader, 2 * count).each_slice(2).map { |real, imaginary| Complex(real, imaginary) }
    end

    # What the library should be given for a Ruby value that stands for an element of this type.
    def number_for(value)
      return TRUTHS.fetch(value, value) if bit?
      return value unless inexact?
      return Float::NAN if value.nil?

      value.is_a?(Integer) && value.bit_length > 63 ? value.to_f : value
    end

    private

    # As the library casts floats to integers. ffi would wrap them, or raise.
    def saturated(numbers)
      least = array_class::MIN
      greatest = array_class::MAX
      numbers.map do |number|
        next number unless number.is_a?(Float)

        number.nan? ? 0 : number.clamp(least, greatest).to_i
      end
    end
  end
  private_constant :ElementType
end
