# frozen_string_literal: true

module Curium
  module Methods
    # New arrays in which the elements occur several times.
    module Repeating
      # Repeats the whole array.
      # @param counts [Array<Integer>] how often, along the last axes; more than there are axes adds leading ones
      def tile(*counts)
        counts.each { check_count(:tile, _1) }
        rank = [ndim, counts.size].max
        counts, lengths = [counts, shape].map { ([1] * (rank - _1.size)) + _1 }
        spread = reshaped_view(lengths.flat_map { [1, _1] }).broadcast_to(counts.zip(lengths).flatten)
        spread.reshape(counts.zip(lengths).map { |count, length| count * length })
      end

      # Repeats each element where it stands. With no axis, the array is flattened.
      # @param counts [Integer, Array<Integer>, NArray] how often, or how often for each position on the axis
      def repeat(counts, axis: nil)
        return flat_view.repeat(counts, axis: 0) if axis.nil?

        axis = axis_argument(:repeat, axis)
        return self[*index_along(axis, repeated_positions(counts, shape[axis]))].copy unless counts.is_a?(Numeric)

        check_count(:repeat, counts)
        expand_dims(axis + 1).broadcast_to(shape.insert(axis + 1, counts)).reshape(shape.tap { _1[axis] *= counts })
      end

      private

      def check_count(method, count)
        return if count.is_a?(Integer) && count > 0

        raise ArgumentError, "#{method}: the count #{count.inspect} is not a positive Integer"
      end

      def repeated_positions(counts, length)
        counts = as_companion(counts, NArray)
        unless counts.is_a?(Integers) && counts.shape == [length] && (counts < 0).none?
          raise ArgumentError, "repeat: an axis of length #{length} needs as many Integer counts, none negative"
        end

        places = on_own_device { Int64.new(total_of(counts)).seq }
        counts.cast_to(Int64).cumsum.searchsorted(places, side: :right)
      end

      # A sum of floats does not wrap around, and is exact for any size that an array may have.
      def total_of(counts) = counts.empty? ? 0 : counts.cast_to(DFloat).sum.to_i
    end

    NArray.include(Repeating)
  end
end
