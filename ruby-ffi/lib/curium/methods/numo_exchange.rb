# frozen_string_literal: true

module Curium
  module Methods
    # Lets +cast+ take the arrays of the real Numo, when a program has loaded both.
    module NumoImport
      # A Numo array is copied to the current device.
      def cast(source)
        is_foreign = !source.is_a?(NArray) && defined?(::Numo::NArray) && source.is_a?(::Numo::NArray)
        super(is_foreign ? copy_of_numo(source) : source)
      end

      private

      def copy_of_numo(source)
        names = ElementType::ALL.map(&:name) & ::Numo.constants
        name = names.find { source.is_a?(::Numo.const_get(_1)) }
        return source.to_a unless name # an RObject, which may hold numbers

        type = Curium.const_get(name)
        source.empty? ? type.new(source.shape) : type.from_binary(source.to_binary, source.shape)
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
        empty? ? numo_class.new(*shape) : numo_class.from_binary(to_binary, shape)
      end
    end

    NArray.singleton_class.prepend(NumoImport)
    NArray.include(NumoExport)
  end
end
