# frozen_string_literal: true

# The array classes: Bit, Int8 to Int64, UInt8 to UInt64, HFloat, BFloat, SFloat, DFloat, SComplex and DComplex.
module Curium
  # The methods of arrays. Each file in methods/ has a topic's modules, and includes them in NArray or in
  # one of these families, so that a type has the methods that Numo gives it.
  module Methods
    module Numbers; end
    module Reals; end
    module Integers; end
    module Inexact; end
    module Floats; end
    module Complexes; end
    module Logical; end
    module Bits; end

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

  ElementType::ALL.each do |type|
    type.array_class = const_set(type.name, Class.new(NArray).include(*Methods::FAMILIES.fetch(type.kind)))
    type.array_class.instance_variable_set(:@element_type, type)
  end

  # Numo's UPCAST: the class in which a type is combined with each other class.
  ElementType::ALL.each do |type|
    own = type.array_class
    table = ElementType::ALL.to_h { [_1.array_class, type.promote(_1).array_class] }
    table.update(Array => own, Integer => own, Float => type.inexact? ? own : DFloat,
                 Complex => table.fetch(type.inexact? ? SComplex : DComplex))
    own.const_set(:UPCAST, table.freeze)
  end
end
