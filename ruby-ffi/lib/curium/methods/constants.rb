# frozen_string_literal: true

# The constants of the array classes, and their other names.
module Curium
  Float32 = SFloat
  Float64 = DFloat
  Complex32 = SComplex
  Complex64 = DComplex

  module Methods
    # The constants of each type.
    module Constants
      # How many bits the fraction of a float has, and its greatest exponent.
      FORMATS = { HFloat: [10, 15], BFloat: [7, 127], SFloat: [23, 127], DFloat: [52, 1023], SComplex: [23, 127],
                  DComplex: [52, 1023] }.freeze

      def self.sizes(type)
        { ELEMENT_BIT_SIZE: type.bit? ? 1 : 8 * type.byte_size, ELEMENT_BYTE_SIZE: type.bit? ? 0.125 : type.byte_size,
          CONTIGUOUS_STRIDE: type.byte_size }
      end

      # A float's MIN is its least positive normal value.
      def self.bounds(type)
        count = 256**type.byte_size
        case type.kind
        when :bit then {}
        when :signed then { MIN: -count / 2, MAX: (count / 2) - 1 }
        when :unsigned then { MIN: 0, MAX: count - 1 }
        else
          fraction, exponent = FORMATS.fetch(type.name)
          { EPSILON: 0.5**fraction, MIN: 2.0**(1 - exponent), MAX: (2 - (0.5**fraction)) * (2.0**exponent) }
        end
      end

      ElementType::ALL.each do |type|
        sizes(type).merge(bounds(type)).each { |name, value| type.array_class.const_set(name, value) }
      end
    end
  end
end
