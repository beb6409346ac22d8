# frozen_string_literal: true

module Curium
  module Methods
    # The class methods that make arrays, on the current device.
    module Creation
      # An array of these elements, or of these rows.
      # @example
      #   Curium::DFloat[[1, 2], [3, 4]]
      def [](*elements) = cast(elements)

      # Converts an array, a nested Array or a number to this type. NArray itself picks one that fits.
      # An array that has the type is returned as it is.
      def cast(source)
        case source
        when NArray then source.cast_to(self)
        when Array, Numeric then equal?(NArray) ? array_type(source).cast(source) : cast_numbers(source)
        when Range, Enumerator then cast([source])
        when nil then raise TypeError, "nil is neither a number nor an array"
        else
          return cast(source.to_a) if source.respond_to?(:to_a)

          raise equal?(NArray) ? TypeError : NArray::CastError, "cannot cast #{source.class} to #{self}"
        end
      end

      # As {#cast}, but the result has at least one axis, and an array keeps its type.
      def asarray(source)
        return cast(source.is_a?(Numeric) ? [source] : source) unless source.is_a?(NArray)

        source.ndim.zero? ? source.expand_dims(0) : source
      end

      # @return [NArray] an array with no elements yet, and the shape that {#cast} would give
      def new_like(source) = (equal?(NArray) ? array_type(source) : self).new(array_shape(source))

      # @return [Class] the type that NArray.cast would give
      def array_type(source) = Nested.class_of(source.is_a?(Array) ? source : [source])

      # @return [Array<Integer>] the shape that NArray.cast would give
      def array_shape(source)
        return source.shape if source.is_a?(NArray)

        source.is_a?(Array) ? Nested.shape_of(source) : Nested.shape_of([source]).drop(1)
      end

      # @return [Class, nil] the type in which this one is combined with another, or with a Ruby class
      def upcast(other)
        listed = ElementType.of(self).array_class::UPCAST[other]
        return listed if listed || !(other.is_a?(Class) && other < NArray)

        other < Objects ? RObject : upcast(other.superclass)
      end

      # @return [NArray] an array of zeros
      def zeros(*shape) = new(*shape).fill(0)

      # @return [NArray] an array of ones
      def ones(*shape) = new(*shape).fill(1)

      # @param shape [Array<Integer>] one length makes a square
      # @return [NArray] ones on the main diagonal, and zeros elsewhere
      def eye(*shape)
        shape = shape.flatten(1)
        raise ArgumentError, "eye needs a shape" if shape.empty?

        lengths = Values.integers(shape.one? ? shape * 2 : shape)
        compute_own(:eye, lengths, *type_and_device, 1, 0)
      end

      # @return [NArray] evenly spaced numbers, from exactly +first+ to exactly +last+
      def linspace(first, last, count = 100)
        compute_own(:linspace, *spacing_arguments(:linspace, first, last, count), *type_and_device)
      end

      # @return [NArray] +base+ to evenly spaced powers, from +first+ to +last+
      def logspace(first, last, count = nil, base = nil)
        base = Arguments.number(:logspace, "the base", base || 10)
        compute_own(:logspace, *spacing_arguments(:logspace, first, last, count || 50), base, *type_and_device)
      end

      private

      def cast_numbers(source)
        return new.store(source) if source.is_a?(Numeric)

        Nested.to_narray(source, ElementType.of(self), Nested.first_array(source)&.device || Curium.device)
      end

      def spacing_arguments(method, first, last, count)
        [Arguments.number(method, "the first value", first), Arguments.number(method, "the last value", last),
         Arguments.int64(method, "the count", count)]
      end

      def type_and_device = [ElementType.of(self).number, Curium.device.index]

      # Computes a function of the library's, as an instance of this class, which may be a user's.
      def compute_own(name, *arguments)
        values = Functions.compute(name, *arguments)
        values.instance_of?(self) ? values : new(values.shape).store(values)
      end
    end

    # Making an array with the type, the shape and the device of another.
    module Likeness
      # @return [NArray] an array of this type and shape, on this device, with no elements yet
      def new_narray = on_own_device { self.class.new(shape) }

      # As {#new_narray}, filled with a number.
      def new_fill(number) = new_narray.fill(number)

      # As {#new_narray}, filled with zeros.
      def new_zeros = new_fill(0)

      # As {#new_narray}, filled with ones.
      def new_ones = new_fill(1)

      # Fills the array with zeros, unless it has elements already.
      # @return [self]
      def allocate = elements_allocated? ? self : fill(0)
    end

    NArray.extend(Creation).include(Likeness)
  end
end
