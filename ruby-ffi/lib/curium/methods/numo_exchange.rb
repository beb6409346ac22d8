# frozen_string_literal: true

require_relative "dot"
require_relative "elementwise"

module Curium
  module Methods
    # Lets +cast+ take the arrays of the real Numo, when a program has loaded both. It copies them to the current
    # device.
    module NumoImport
      def cast(source) = super(!source.is_a?(NArray) && RealNumo.array?(source) ? copy_of_numo(source) : source)

      private

      # The elements of an RObject go straight to a type that is asked for.
      def copy_of_numo(source)
        source.is_a?(::Numo::RObject) ? source.to_a : RealNumo.import(source, Curium.device)
      end
    end

    # Lets the operators that look at their operand before +as_operand+ does take the real Numo's arrays too.
    module NumoOperands
      def ==(other) = super(without_numo(other))

      private

      def listed_factor(value) = RealNumo.array?(value) ? [without_numo(value), nil] : super
    end

    # As {BitLogic} does for Curium's arrays. The deferred operators do not pass through it.
    module NumoBitOperands
      private

      def apply_binary(operation, other)
        is_cast = RealNumo.array?(other) && operation.name.start_with?("bit_")
        super(operation, is_cast ? as_companion(other, Bit) : other)
      end
    end

    # An array as one of the real Numo's.
    module NumoExport
      # Loads Numo, and copies the elements to it. HFloat and BFloat, which it lacks, become SFloat.
      # @return [Numo::NArray] the array itself under <tt>require "curium/numo"</tt>
      def to_numo
        require "numo/narray" unless defined?(::Numo::NArray)
        return self if is_a?(::Numo::NArray)
        return cast_to(SFloat).to_numo if self in HFloat | BFloat

        numo_class = ::Numo.const_get(element_type.name)
        return numo_class.new(*shape) if empty?
        return numo_class.from_binary(to_binary, shape) unless is_a?(Objects)

        elements = flat_elements # one by one, since Numo would take an Array among them for a row
        numo_class.new(*shape).allocate.map { elements.shift }
      end
    end

    NArray.singleton_class.prepend(NumoImport)
    NArray.include(NumoOperands, NumoExport)
    Bits.include(NumoBitOperands)
  end
end
