# frozen_string_literal: true

module Curium
  module Methods
    # Indexing along one axis, as in NumPy. A negative index counts from the end.
    module Taking
      # Picks elements by their indices along an axis.
      # @param indices [NArray, Array, Integer] of any shape, whose axes replace +axis+
      # @param axis [Integer, nil] +nil+ counts through all the elements
      # @return [NArray, Numeric] a copy, or a number if no axis is left
      def take(indices, axis: nil)
        compute_named(:take, as_indices(indices), axis && Arguments.integer(:take, "the axis", axis)).extract
      end

      # From each line along an axis, the elements that the same line of +indices+ names.
      # @param indices [NArray, Array] with as many axes as this array; the others than +axis+ are broadcast
      # @param axis [Integer, nil] +nil+ flattens this array
      # @return [NArray] a copy
      # @example
      #   a.take_along_axis(a.argsort(axis: 1), axis: 1) # a.sort(axis: 1)
      def take_along_axis(indices, axis: -1)
        return flat_view.take_along_axis(indices) if axis.nil?

        compute_named(:take_along_axis, as_indices(indices), Arguments.integer(:take_along_axis, "the axis", axis))
      end

      # Writes values, broadcast, over the elements that {#take_along_axis} would read. The last write to one wins.
      # @return [self]
      def put_along_axis(indices, values, axis: -1)
        return tap { flat_view.put_along_axis(indices, values) } if axis.nil?

        check_writable
        indices = as_indices(indices)
        values = as_operand(values)
        axis = Arguments.int64(:put_along_axis, "the axis", axis)
        Call.open { _1.invoke(:curium_put_along_axis, handle_id, Handle.id_of(indices), _1.values([values]), axis) }
        self
      end

      # @return [Int32, Int64] a row of coordinates for each element that is not zero. It waits for the device.
      def argwhere = compute_named(:argwhere)

      private

      # A list with no numbers has no type of its own.
      def as_indices(indices)
        indices.is_a?(Array) && indices.flatten.empty? ? as_companion(indices, Int64) : as_any_array(indices)
      end
    end

    NArray.include(Taking)
  end
end
