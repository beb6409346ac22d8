# frozen_string_literal: true

module Curium
  module Methods
    # The class methods that make arrays, on the current device.
    module Creation
      # @example
      #   Curium::DFloat[[1, 2], [3, 4]]
      def [](*elements) = cast(elements)

      # Converts an array, a nested Array or a number to this type. NArray itself picks one that fits.
      # An array that has the type is returned as it is.
      def cast(source)
        return source.is_a?(NArray) ? source : array_type(source).cast(source) if equal?(NArray)

        case source
        when NArray then source.cast_to(self)
        when Array then Nested.to_narray(source, ElementType.of(self), Curium.device)
        when Range, Enumerator then cast([source])
        when Numeric then new.store(source)
        else raise NArray::CastError, "cannot cast #{source.class} to #{self}"
        end
      end

      # @return [Class] the type that NArray.cast would give
      def array_type(source) = Nested.class_of([source])

      # @return [Array<Integer>] the shape that NArray.cast would give
      def array_shape(source) = source.is_a?(NArray) ? source.shape : Nested.shape_of([source]).drop(1)

      # @return [Class, nil] the type in which this one is combined with another, or with a Ruby class
      def upcast(other) = self::UPCAST[other]

      def zeros(*shape) = new(*shape).fill(0)

      def ones(*shape) = new(*shape).fill(1)
    end

    NArray.extend(Creation)
  end
end
