# frozen_string_literal: true

# The array classes: Bit, Int8 to Int64, UInt8 to UInt64, HFloat, BFloat, SFloat, DFloat, SComplex and DComplex.
module Curium
  # The methods of arrays. Each file in methods/ has a topic's modules, and includes them in NArray or in
  # one of these families, so that a type has the methods that Numo gives it.
  module Methods
    # Every type of numbers but Bit.
    module Numbers; end
    # The integer and float types.
    module Reals; end
    # The integer types.
    module Integers; end
    # The float and complex types.
    module Inexact; end
    # The float types.
    module Floats; end
    # The complex types.
    module Complexes; end
    # Bit and the integer types.
    module Logical; end
    # Bit alone.
    module Bits; end
    # RObject alone, which is in no other family. A test for it does not load that class.
    module Objects; end

    FAMILIES = {
      bit: [Bits, Logical],
      signed: [Integers, Logical, Reals, Numbers],
      unsigned: [Integers, Logical, Reals, Numbers],
      float: [Floats, Inexact, Reals, Numbers],
      complex: [Complexes, Inexact, Numbers]
    }.freeze

    # The array classes of a family, which a topic extends with class methods.
    def self.classes_of(family) = ElementType::ALL.map(&:array_class).select { _1 <= family }
  end
  private_constant :Methods

  classes = ElementType::ALL.to_h do |type|
    type.array_class = const_set(type.name, Class.new(NArray).include(*Methods::FAMILIES.fetch(type.kind)))
    type.array_class.instance_variable_set(:@element_type, type)
    [type.array_class, type]
  end

  # Numo's UPCAST: the class in which a type is combined with each other class.
  classes.each do |own, type|
    table = classes.transform_values { type.promote(_1).array_class }
    table.update(Array => own, Integer => own, Float => type.inexact? ? own : DFloat,
                 Complex => table.fetch(type.inexact? ? SComplex : DComplex))
    own.const_set(:UPCAST, table.freeze)
  end
end
