# frozen_string_literal: true

module Curium
  # Stands where other arrays have the id of a handle. ffi and +pack+ call +to_int+ on their way to the C library, so
  # every call that needs numbers refuses an RObject, and none has to check for one.
  module NoHandle
    def self.refuse
      raise TypeError, "this needs an array of numbers, but an RObject holds Ruby objects on the host; " \
                       "cast it first, as in DFloat.cast(a)"
    end

    def self.to_int = refuse
    def self.to_i = refuse
    def self.inspect = "an RObject"
  end

  # The element type of RObject, which the C library does not know.
  class ObjectType < ElementType
    def initialize(array_class)
      super(nil, :RObject, :object, FFI::Pointer.size, nil)
      self.array_class = array_class
    end

    def number = raise(TypeError, "this needs a type of numbers, such as DFloat, not RObject")
  end
  private_constant :NoHandle, :ObjectType
end
