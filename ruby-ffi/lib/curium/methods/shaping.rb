# frozen_string_literal: true

module Curium
  module Methods
    # The same elements in another arrangement.
    module Shaping
      # @param axes [Array<Integer>] which of this array's axes each of the view's is; none reverses them.
      #   Fewer than all name the last ones, as in Numo.
      # @return [NArray] a view
      def transpose(*axes)
        axes = axes.flatten
        axes = (Array(0...ndim) - axes.map { _1 % ndim }) + axes if axes.size.between?(1, ndim - 1)
        view_from(:curium_array_transpose, Values.pack(axes), axes.size)
      end

      # @param lengths [Array<Integer, nil>] one may be +nil+, for whatever is left
      # @return [NArray] a copy
      def reshape(*lengths) = reshaped_view(lengths).copy

      # @return [NArray] a view of the elements in row-major order
      def flatten = reshaped_view([nil])

      # @param axes [Array<Integer>] none means all
      # @return [NArray] a view with those axes backwards
      def reverse(*axes)
        backwards = axes.flatten.map { axis_number(:reverse, _1) }
        view_at(Array.new(ndim) { backwards.empty? || backwards.include?(_1) ? :reverse : :all })
      end

      # @return [NArray] a view with a new axis of length 1 at that place
      def expand_dims(axis) = view_at([*[:all] * axis_number(:expand_dims, axis, ndim + 1), :new, :rest])

      # Whether the elements are adjacent, in row-major order.
      def contiguous? = @handle.flag?(ABI::ARRAY_CONTIGUOUS)

      private

      def reshaped_view(lengths)
        lengths = lengths.flatten
        raise ArgumentError, "reshape: shape #{lengths} has a negative length" if lengths.grep(Numeric).any?(&:negative?)

        view_from(:curium_array_reshape, Values.pack(lengths.map { (_1 in nil | true) ? -1 : _1 }), lengths.size)
      end

      def axis_number(method, axis, count = ndim)
        return axis % count if axis.is_a?(Integer) && axis.between?(-count, count - 1)

        raise NArray::DimensionError, "#{method}: axis #{axis.inspect} is out of range for a #{ndim}-d array"
      end
    end

    NArray.include(Shaping)
  end
end
