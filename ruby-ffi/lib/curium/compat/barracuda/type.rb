# frozen_string_literal: true

# OpenCL's types, under Barracuda's names.
module Barracuda
  ARRAY_CLASSES = {
    bool: Curium::Bit, char: Curium::Int8, uchar: Curium::UInt8, short: Curium::Int16, ushort: Curium::UInt16,
    int: Curium::Int32, uint: Curium::UInt32, long: Curium::Int64, ulong: Curium::UInt64,
    float: Curium::SFloat, half: Curium::HFloat, double: Curium::DFloat,
    size_t: Curium::UInt64, ptrdiff_t: Curium::Int64, intptr_t: Curium::Int64, uintptr_t: Curium::UInt64
  }.freeze
  private_constant :ARRAY_CLASSES

  # The bytes that each type takes.
  TYPES = ARRAY_CLASSES.transform_values { _1::ELEMENT_BYTE_SIZE.ceil }.freeze

  # A number with a type. A kernel's own parameter decides how it is passed, so the type is only kept.
  class Type
    # @return [Symbol] the key of TYPES
    def self.named(name)
      TYPES.each_key.find { _1.name == name.to_s } or raise ArgumentError, "invalid data type #{name.inspect}"
    end

    attr_reader :object

    def initialize(object)
      @object = object
      @data_type = nil
    end

    def data_type = @data_type || object.data_type

    # @return [self]
    def to_type(type) = tap { @data_type = Type.named(type) }

    TYPES.each_key { |type| define_method(type) { to_type(type) } }
  end
end
