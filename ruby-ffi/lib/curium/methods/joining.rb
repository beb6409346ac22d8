# frozen_string_literal: true

module Curium
  module Methods
    # The class methods that join arrays, nested Arrays and numbers. The result is on the arrays' device, and
    # has this type; NArray itself picks one that fits.
    module Stacking
      # Joins along an axis. A part with fewer axes than another gains leading ones.
      # @return [NArray]
      def concatenate(parts, axis: 0)
        arrays = arrays_to_join(Arguments.list(:concatenate, "the parts", parts).map { _1.is_a?(Numeric) ? [_1] : _1 })
        rank = arrays.map(&:ndim).max || 0
        unless axis.is_a?(Integer) && axis.between?(-rank, rank - 1)
          raise ArgumentError, "concatenate: axis #{axis.inspect} is out of range for #{rank}-d arrays"
        end

        arrays.map! { _1.ndim == rank ? _1 : _1[*[:new] * (rank - _1.ndim), :rest] }
        join_arrays(arrays) { |numbers| Call.open { _1.array(:curium_concatenate, *Arguments.handles(numbers), axis) } }
      end

      # Joins parts of one shape along a new axis.
      # @return [NArray]
      def stack(parts, axis: 0)
        arrays = arrays_to_join(Arguments.list(:stack, "the parts", parts))
        join_arrays(arrays) { Functions.compute(:stack, _1, Arguments.integer(:stack, "the axis", axis)) }
      end

      # Joins along the first axis. A vector is a row.
      def vstack(parts) = stack_lifted(:vstack, parts, 0, %i[new new], %i[new all])

      # Joins along the second axis, or end to end if all are vectors.
      def hstack(parts)
        arrays = arrays_to_join(Arguments.list(:hstack, "the parts", parts))
        concatenate(arrays, axis: arrays.any? { _1.ndim > 1 } ? 1 : 0)
      end

      # Joins along the second axis. A vector is a column.
      def column_stack(parts) = stack_lifted(:column_stack, parts, 1, %i[new new], %i[all new])

      # Joins along the third axis. A matrix is a layer, and a vector a layer of one row.
      def dstack(parts) = stack_lifted(:dstack, parts, 2, %i[new new new], %i[new all new], %i[all all new])

      private

      # The block joins arrays of numbers, which for RObjects are their positions.
      def join_arrays(arrays, &)
        arrays.first&.__send__(:holds_objects?) ? RObject.__send__(:joined_by, arrays, &) : yield(arrays)
      end

      # @param lifts [Array<Array<Symbol>>] the indices that give a part of 0, 1, ... axes enough of them
      def stack_lifted(method, parts, axis, *lifts)
        arrays = arrays_to_join(Arguments.list(method, "the parts", parts))
        concatenate(arrays.map { _1.ndim < lifts.size ? _1[*lifts[_1.ndim]] : _1 }, axis:)
      end

      def arrays_to_join(parts)
        parts = parts.map { checked_part(_1) }
        type = equal?(NArray) ? array_type(parts) : self
        placed = parts.find { _1.is_a?(NArray) && !_1.__send__(:holds_objects?) }
        Operation.beside([placed]) { parts.map { type.cast(_1) } }
      end

      def checked_part(part)
        return part if part in NArray | Array | Numeric | Range
        return NArray.cast(part) if RealNumo.array?(part)

        raise TypeError, "cannot join #{Shown[part]}, which is neither a number nor an array"
      end
    end

    # Adding parts to an array and taking parts out. The result is a new array of the same type, unless a part
    # needs a wider one.
    module Joining
      # Joins this array and others along an axis.
      # @param parts [Array<NArray, Array, Numeric>] what follows this array along the axis
      def concatenate(*parts, axis: 0)
        axis = axis_argument(:concatenate, axis)
        if (deeper = parts.grep(NArray).find { _1.ndim > ndim })
          raise NArray::ShapeError, "concatenate: shape #{deeper.shape} has more axes than #{shape}"
        end

        type_joining(parts).concatenate([self, *parts], axis:)
      end

      # Joins another array to the end of an axis. With no axis, both are flattened.
      def append(other, axis: nil)
        other = without_numo(other)
        other = as_companion(other, type_joining([other]))
        return flat_view.concatenate(other.flatten) unless axis
        return concatenate(other, axis:) if other.ndim == ndim

        raise NArray::DimensionError, "append: shapes #{shape} and #{other.shape} differ in their number of axes"
      end

      # Leaves out what an index selects from an axis. With no axis, the array is flattened.
      def delete(index, axis = nil)
        return flat_view.delete(index, 0) unless axis

        axis = axis_number(:delete, axis)
        compute_named(:erase, index.is_a?(NArray) ? index : indices_selected_by(index, shape[axis]), axis)
      end

      # Puts values before one position on an axis, or one before each of several. With no axis, the array and
      # the values are flattened.
      def insert(positions, values, axis: nil)
        values = without_numo(values).then { |part| on_own_device { type_joining([part]).asarray(part) } }
        return RObject.cast(self).insert(positions, values, axis:) if values.__send__(:holds_objects?)
        return flat_view.insert(positions, values.flatten, axis: 0) unless axis

        axis = axis_number(:insert, axis)
        values = values.expand_dims(0) while values.ndim < ndim - 1
        values = values.expand_dims(positions.is_a?(Numeric) ? axis : 0) if values.ndim < ndim
        type = ElementType.of(type_joining([values]))
        compute_named(:insert, Indices.as_narray(positions, device), values, axis, type.number)
      end

      private

      # No part loses its fraction or its imaginary part, and no array of integers its high bits.
      def type_joining(parts)
        types = Nested.leaves_of(parts).map(&:class).uniq.map do |kind|
          next self.class.upcast(kind <= Complexes || kind == Complex ? Complex : Integer) if is_a?(Inexact)

          self.class.upcast(kind == Rational ? Float : kind) || self.class
        end
        widest = types.reduce(self.class, :upcast)
        is_a?(widest) ? self.class : widest
      end

      def indices_selected_by(index, length)
        on_own_device { Int64.new(length).seq }[index.is_a?(Numeric) ? [index] : index]
      end
    end

    # Cutting an array into views.
    module Splitting
      MOST_PARTS = 2**24
      private_constant :MOST_PARTS

      # Cuts the array along an axis.
      # @param cuts [Integer, Array<Integer>, NArray] how many parts, of which the first may be longer by one;
      #   or the positions to cut before
      # @return [Array<NArray>]
      def split(cuts, axis: 0)
        axis = axis_argument(:split, axis)
        length = shape[axis]
        [0, *cut_positions(cuts, length), length].each_cons(2).map do |first, stop|
          next view_at(index_along(axis, first...stop)) if first < stop

          on_own_device { self.class.zeros(shape.tap { _1[axis] = 0 }) }
        end
      end

      # As {#split}, along the first axis.
      def vsplit(cuts) = split(cuts, axis: 0)

      # As {#split}, along the second axis.
      def hsplit(cuts) = split(cuts, axis: 1)

      # As {#split}, along the third axis.
      def dsplit(cuts) = split(cuts, axis: 2)

      private

      def cut_positions(cuts, length)
        case cuts
        when Integer
          raise ArgumentError, "split: cannot make #{cuts} parts" if cuts < 0
          raise ArgumentError, "split: #{cuts} parts are too many; the limit is #{MOST_PARTS}" if cuts > MOST_PARTS

          least, longer = length.divmod(cuts)
          (1...cuts).map { (_1 * least) + [_1, longer].min }
        when Array, NArray then Values.integers(cuts.to_a).map { (_1 < 0 ? _1 + length : _1).clamp(0, length) }
        else raise TypeError, "split takes a count or a list of positions, not #{cuts.class}"
        end
      end
    end

    NArray.extend(Stacking).include(Joining, Splitting)
  end
end
