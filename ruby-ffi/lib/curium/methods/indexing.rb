# frozen_string_literal: true

module Curium
  module Methods
    # Taking elements and views by position. Every view writes through to the array.
    module Indexing
      # Takes an index for each axis, or one that counts through all the elements in row-major order.
      #
      # An index is an Integer; a Range, stepped or endless too; +true+ for a whole axis, or +:reverse+ for
      # one backwards; +:new+ for a new axis of length 1; +false+ for all the remaining axes; an array of
      # positions; or a Bit mask. Several arrays combine as an outer product.
      # @return [Numeric, NArray] an element if no axis is left, else a view
      def [](*indices)
        return view_at(indices, extracts: true) unless indices.all?(Integer)

        Call.open { |call| call.number(:curium_array_get, handle_id, call.integers(indices), indices.size) }
      end

      # Stores the last argument into the part that the others select. Where they select an element more
      # than once, the last write wins.
      def []=(*indices, source)
        if indices.empty?
          store(source)
        elsif source.is_a?(Numeric) && indices.all?(Integer)
          store_element(indices, source)
        elsif source.is_a?(Numeric) && own_mask?(indices)
          store_where(indices.first, source)
        elsif source.is_a?(NArray) || source.is_a?(Numeric)
          store_at(indices, source)
        else
          view_at(indices).store(source)
        end
      end

      # As {#[]}, but an Integer leaves its axis, with length 1.
      # @return [NArray] a view
      def slice(*indices) = view_at(indices.map { _1.is_a?(Numeric) && _1.finite? ? _1.to_int.._1.to_int : _1 })

      # The points whose coordinates the indices give, one array or Range for each axis.
      # @example
      #   a.at([0, 1], [2, 3]) # a[0, 2] and a[1, 3]
      # @return [NArray] a view
      def at(*indices) = view_at(indices, :curium_array_at)

      # @return [NArray] a view of all the elements
      def view = view_from(:curium_array_index, Indices::EVERYTHING, 1)

      private

      def view_at(indices, function = :curium_array_index, extracts: false)
        words = Indices.resolve!(indices, self)
        Call.open { _1.view(viewed_array, function, [@handle_id, _1.integers(words), indices.size], extracts:) }
      end

      def store_element(indices, number)
        check_writable
        Call.open do |call|
          value = call.values([as_operand(number)])
          call.invoke(:curium_array_set, handle_id, call.integers(indices), indices.size, value)
        end
      end

      # The view is released at once, and so needs no object and no finalizer.
      def store_at(indices, source)
        check_writable
        source = stored_value(source)
        words = Indices.resolve!(indices, self)
        Call.open do |call|
          call.borrow(:curium_array_index, @handle_id, call.integers(words), indices.size) do |view|
            call.invoke(:curium_array_store, view, call.values([source]))
          end
        end
      end

      def own_mask?(indices)
        return false unless (indices in [Bit]) && indices.first.shape == shape

        # A select writes every element back, which would undo a write to one that is there twice.
        elements_allocated? && !own_handle.flag?(ABI::ARRAY_MAY_REPEAT)
      end

      # A select, which unlike a view through the mask does not wait for the device to count it.
      def store_where(mask, number)
        check_writable
        Operation[:where].apply([mask.view, Transfer.upload_number(number, element_type, device), inplace])
      end
    end

    # Merging values at positions that may repeat.
    module Scattering
      # Adds the last argument to the part that the others select, as in {NArray#[]}. An element that is
      # selected several times gets every one of its values.
      # @example
      #   totals.scatter_add(labels, true, points)
      # @return [self]
      def scatter_add(*indices, values) = scatter_by(:curium_scatter_add, indices, values)

      # As {#scatter_add}, but each element becomes the least of itself and its values. It skips NaN.
      # @return [self]
      def scatter_min(*indices, values) = scatter_by(:curium_scatter_extreme, indices, values, 0)

      # As {#scatter_min}, but each element becomes the greatest.
      # @return [self]
      def scatter_max(*indices, values) = scatter_by(:curium_scatter_extreme, indices, values, 1)

      private

      def scatter_by(function, indices, values, *rest)
        check_writable
        values = as_operand(values)
        indices = [:rest] if indices.empty?
        words = Indices.resolve!(indices, self)
        Call.open { _1.invoke(function, handle_id, _1.integers(words), indices.size, _1.values([values]), *rest) }
        self
      end
    end

    # Selecting by a mask.
    module Masking
      # @return [NArray] a view of the elements of +array+ where this mask is 1
      def mask(array) = Curium.with_device(device) { NArray.cast(array) }[self]
    end

    NArray.include(Indexing)
    Numbers.include(Scattering)
    Bits.include(Masking)
  end
end
