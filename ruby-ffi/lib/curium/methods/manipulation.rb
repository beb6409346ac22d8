# frozen_string_literal: true

module Curium
  module Methods
    # Broadcasting, windows, rolling, padding and repeating.
    module Manipulation
      PAD_MODES = %i[constant edge reflect symmetric wrap].freeze # in the order of their numbers
      private_constant :PAD_MODES

      # @param lengths [Array<Integer>] a shape, as arguments or as one Array
      # @return [NArray] a frozen view that repeats the elements to fill it
      def broadcast_to(*lengths)
        lengths = lengths.flatten(1)
        Call.open { |call| call.handle(:curium_array_broadcast_to, handle_id, Values.pack(lengths), lengths.size) }
            .to_narray.freeze
      end

      # Removes axes of length 1.
      # @param axes [Array<Integer>] axes of length 1, also as +axis:+; none means every such axis
      # @return [NArray] a view without them
      def squeeze(*axes, axis: [])
        axes = axis_list(:squeeze, [axes, axis || []])
        view_from(:curium_array_squeeze, Values.pack(axes), axes.size)
      end

      # The windows of one length along an axis, without a copy.
      # @param length [Integer] of each window
      # @param step [Integer] from the start of one to the start of the next
      # @return [NArray] a frozen view in which +axis+ counts the windows, and a new last axis runs through each
      # @example
      #   prices.sliding_window(30).mean(axis: -1)
      def sliding_window(length, axis: -1, step: 1)
        arguments = { length:, axis:, step: }.map do |name, value|
          Arguments.integer(:sliding_window, "the #{name}", value)
        end
        compute_named(:sliding_window, *arguments).freeze
      end

      # Moves the elements along axes. Those that leave one end enter at the other.
      # @param shift [Integer, Array<Integer>] how many places, or how many for each axis
      # @param axis [Integer, Array<Integer>, nil] +nil+ moves them through the row-major order
      # @return [NArray] a new array
      def roll(shift, along = nil, axis: along)
        return flat_view.roll(shift, axis: 0).reshape(shape) if axis.nil?

        return rolled_along(axis, shift) if axis.is_a?(Integer) && shift.is_a?(Integer)

        axis = axes_in(:roll, axis) if axis in Range | Enumerator
        roll_moves(shift, axis).reduce(self) { |array, (places, number)| array.__send__(:rolled_along, number, places) }
      end

      # Adds elements at both ends of each axis.
      # @param widths [Integer, Array] one for every end, a pair for every axis, or a pair for each axis
      # @param mode [Symbol, String] +:constant+, +:edge+, +:reflect+, +:symmetric+ or +:wrap+
      # @param constant_values [Numeric] what +:constant+ adds
      # @return [NArray] a new array
      def pad(widths, how = :constant, mode: how, constant_values: 0)
        number = PAD_MODES.index { _1.name == mode.to_s } or
          raise ArgumentError, "pad: mode #{mode.inspect} is none of #{PAD_MODES.join(', ')}"
        pairs = width_pairs(widths)
        Call.open do |call|
          call.array(:curium_pad, handle_id, Values.pack(pairs.map(&:first)), Values.pack(pairs.map(&:last)),
                     pairs.size, number, call.values([element_type.number_for(constant_values)]))
        end
      end

      # Repeats the whole array.
      # @param counts [Array<Integer>] how often, along the last axes; more than there are axes adds leading ones
      def tile(*counts) = compute_named(:tile, counts.map { checked_count(:tile, _1) })

      # Repeats each element where it stands. With no axis, the array is flattened.
      # @param counts [Integer, Array<Integer>, NArray] how often, or how often for each position on the axis
      def repeat(counts, axis: nil)
        compute_along(:repeat, counts.is_a?(Numeric) ? checked_count(:repeat, counts) : as_any_array(counts), axis)
      end

      private

      def checked_count(method, count)
        return Values.int64(count) if count.is_a?(Integer)

        raise ArgumentError, "#{method}: the count #{count.inspect} is not a positive Integer"
      end

      def rolled_along(axis, places)
        Call.open { _1.array(:curium_roll, @handle_id, Values.int64(places), Values.int64(axis)) }
      end

      def roll_moves(*shifts_and_axes)
        shifts, axes = shifts_and_axes.map { Values.integers([_1].flatten) }
        fewer, more = [shifts.size, axes.size].minmax
        return Array.new(more) { [shifts.fetch(_1, shifts.first), axes.fetch(_1, axes.first)] } if fewer == 1
        return shifts.zip(axes) if fewer == more && more > 0

        raise ArgumentError, "roll: shifts #{shifts} do not match axes #{axes}"
      end

      def width_pairs(widths)
        pairs = widths.is_a?(Array) && widths.all?(Array) ? widths : [[widths].flatten(1)]
        return pairs.one? ? pairs * ndim : pairs if pairs.all? { _1.size.between?(1, 2) }

        raise ArgumentError, "pad: #{widths} is not a width, a pair of widths, or a pair for each axis"
      end
    end

    NArray.include(Manipulation)
  end
end
