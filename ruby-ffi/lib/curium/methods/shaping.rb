# frozen_string_literal: true

module Curium
  module Methods
    # The same elements in another arrangement.
    module Shaping
      # Reorders the axes.
      # @param axes [Array<Integer>] which of this array's axes each of the view's is; none reverses them.
      #   As in Numo, fewer than all rearrange the first axes, or the last if they are negative.
      # @return [NArray] a view
      def transpose(*axes)
        unless axes.all?(Integer)
          axes = axes.flatten.flat_map { (_1 in Range | Enumerator) ? axes_in(:transpose, _1) : _1 }
        end
        axes = completed_order(axes) if !axes.empty? && axes.size < ndim
        Call.open do |call|
          order = call.integers(axes) unless axes.empty?
          call.view(viewed_array, :curium_array_transpose, [@handle_id, order, axes.size])
        end
      rescue NArray::DimensionError => e
        raise ArgumentError, e.message, cause: nil
      end

      # @return [NArray] a view in which two axes have changed places
      def swapaxes(first, second)
        order = Array(0...ndim)
        first, second = [first, second].map { axis_number(:swapaxes, _1) }
        order[first] = second
        order[second] = first
        transpose(order)
      end

      # The same elements in another shape.
      # @param lengths [Array<Integer, nil>] one may be -1 or +nil+, for whatever is left
      # @return [NArray] a copy
      def reshape(*lengths)
        lengths = listed_lengths(lengths)
        copy = Call.open { _1.array(:curium_array_reshape_copy, @handle_id, _1.integers(lengths), lengths.size) }
        byte_swapped? ? copy.mark_swapped(true) : copy
      end

      # Gives this contiguous array another shape. Its views keep theirs.
      # @return [self]
      def reshape!(*lengths)
        raise FrozenError.new("cannot reshape a frozen #{self.class}", receiver: self) if frozen?
        raise NArray::ShapeError, "reshape!: the elements are not contiguous; use reshape" unless contiguous?

        replace_handle(Handle.of(reshaped_view(lengths)))
      end

      # @return [NArray] a view of the elements in row-major order, with one axis unless this array has none
      def flatten = ndim.zero? ? view : flat_view

      # Reverses axes.
      # @param axes [Array<Integer, Range>] also as +axis:+; none means all
      # @return [NArray] a view with those axes backwards
      def reverse(*axes, axis: nil)
        backwards = axis_list(:reverse, [axes, axis || []]).map { axis_number(:reverse, _1) }
        view_at(Array.new(ndim) { backwards.empty? || backwards.include?(_1) ? :reverse : :all })
      end

      # @return [NArray] a view with the first axis reversed
      def flipud = reverse(0)

      # @return [NArray] a view with the second axis reversed
      def fliplr = reverse(1)

      # Rotates in the plane of two axes.
      # @param turns [Integer] quarter turns, from the first of the axes towards the second
      # @return [NArray] a view
      def rot90(turns = 1, axes = [0, 1])
        turns = Arguments.integer(:rot90, "the number of turns", turns)
        axes = axis_list(:rot90, [axes])
        raise ArgumentError, "rot90: #{axes} is not a pair of different axes" unless axes.size == 2 && axes.uniq == axes

        return (turns % 4).zero? ? view : reverse(axes) if turns.even?

        swapaxes(*axes).reverse(axes[turns % 4 / 2])
      end

      # @return [NArray] a view with a new axis of length 1 at that place
      def expand_dims(axis) = view_at([*[:all] * axis_number(:expand_dims, axis, ndim + 1), :new, :rest])

      # Whether the elements are adjacent, in row-major order.
      def contiguous? = own_handle.flag?(ABI::ARRAY_CONTIGUOUS)

      # Whether it is a view whose elements are adjacent, in column-major order.
      def fortran_contiguous? = (library_view? || !contiguous?) && transpose.contiguous?

      # Always true: indices count in row-major order, whatever a view's strides.
      def row_major? = true

      # Always false. {#fortran_contiguous?} tells how the elements lie in memory.
      def column_major? = false

      private

      def completed_order(axes)
        others = Array(0...ndim - axes.size)
        axes.all? { Values.int64(_1) < 0 } ? others + axes : axes + others.map { _1 + axes.size }
      end

      def reshaped_view(lengths)
        listed_lengths(lengths).then { view_from(:curium_array_reshape, Values.pack(_1), _1.size) }
      end

      # With -1 for whatever is left.
      def listed_lengths(lengths)
        return lengths if lengths.all?(Integer) && (lengths.min || 0) >= -1

        lengths = lengths.flatten
        if lengths.grep(Numeric).any? { Values.int64(_1).negative? && _1 != -1 }
          raise ArgumentError, "reshape: shape #{lengths} has a negative length"
        end

        lengths.map { (_1 in nil | true) ? -1 : _1 }
      end

      def axis_number(method, axis, count = ndim)
        return axis % count if axis.is_a?(Integer) && axis.between?(-count, count - 1)

        raise NArray::DimensionError, "#{method}: axis #{axis.inspect} is out of range for a #{ndim}-d array"
      end
    end

    NArray.include(Shaping)
  end
end
