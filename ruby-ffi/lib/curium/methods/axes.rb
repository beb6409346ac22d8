# frozen_string_literal: true

module Curium
  module Methods
    # Checks the axes that a method is given, as Integers, Arrays or Ranges, and numbers them from 0.
    module Axes
      private

      # The axes of a sort or a scan, which treats them as one.
      def chosen_axes(name, axes, axis)
        raise NArray::ShapeError, "#{name}: the array is empty, of shape #{shape}" if empty?

        axis_list(name, axis.nil? ? axes : [*axes, axis])
      end

      def axis_list(name, axes)
        return axes.map { axis_number(name, _1) } if axes.all?(Integer)

        axes.flatten.flat_map { (_1 in Range | Enumerator) ? axes_in(name, _1) : axis_number(name, _1) }
      end

      def axes_in(name, enumerator)
        span = Spans.of(enumerator)
        axes = span ? axes_spanned(name, span) : axis_list(name, enumerator.first(ABI::MAX_RANK + 1))
        axes.empty? ? raise(ArgumentError, "#{name}: #{enumerator.inspect} names no axis") : axes
      end

      def axes_spanned(name, span)
        step = Spans.step_of(span)
        start, stop = step > 0 ? [0, -1] : [-1, 0]
        first = axis_number(name, span.begin || start)
        return Array(first.step(ndim - 1, step)) if span.exclude_end? && span.end == ndim

        last = axis_number(name, span.end || stop)
        Array(first.step(last, step)) - (span.end && span.exclude_end? ? [last] : [])
      rescue NArray::DimensionError => e
        raise RangeError, e.message, cause: nil # as in Numo
      end

      # Indices that take +index+ from one axis, and all of the others.
      def index_along(axis, index) = [*[:all] * axis, index, :rest]

      # As +axis_number+, for the methods in which Numo raises ArgumentError.
      def axis_argument(method, axis)
        axis_number(method, axis)
      rescue NArray::DimensionError => e
        raise ArgumentError, e.message, cause: nil
      end
    end

    NArray.include(Axes)
  end
end
