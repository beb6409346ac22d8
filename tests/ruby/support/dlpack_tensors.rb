# frozen_string_literal: true

# Plays the other library in an exchange through DLPack.
module DLPackTensors
  # A DLTensor.
  class Tensor < FFI::Struct
    layout data: :pointer, place: :int32, device: :int32, rank: :int32, code: :uint8, bits: :uint8, lanes: :uint16,
           shape: :pointer, strides: :pointer, byte_offset: :uint64
  end

  # What both of the managed forms can do.
  module Managed
    def tensor = self[:tensor]
    def shape = tensor[:shape].read_array_of_int64(tensor[:rank])
    def strides = tensor[:strides].read_array_of_int64(tensor[:rank])
    def delete = FFI::Function.new(:void, [:pointer], self[:deleter], blocking: true).call(to_ptr)
  end

  class Versioned < FFI::Struct
    include Managed
    layout major: :uint32, minor: :uint32, context: :pointer, deleter: :pointer, flags: :uint64, tensor: Tensor
  end

  class Unversioned < FFI::Struct
    include Managed
    layout tensor: Tensor, context: :pointer, deleter: :pointer
  end

  # A tensor may be deleted as late as exit, and must be there until then.
  KEPT = [] # rubocop:disable Style/MutableConstant

  def exported(array, **options) = Versioned.new(array.to_dlpack(**options))

  # A tensor over the memory of a contiguous array, from element +first+ on. The block is its deleter.
  def foreign(array, shape: array.shape, strides: nil, first: 0, flags: 0, **fields, &deleter)
    model = exported(array)
    made = Versioned.new
    made[:tensor] = model.tensor
    lists = [shape, strides].map { |list| FFI::MemoryPointer.new(:int64, list.size).write_array_of_int64(list) if list }
    deleter &&= FFI::Function.new(:void, [:pointer], deleter)
    assign(made, major: 1, minor: 3, flags:, deleter:)
    assign(made.tensor, rank: shape.size, shape: lists[0], strides: lists[1],
                        byte_offset: first * model.tensor[:bits] / 8, **fields)
    model.delete
    KEPT << [array, made, lists, deleter]
    made
  end

  private

  def assign(struct, **fields) = fields.each { |name, value| struct[name] = value }
end
