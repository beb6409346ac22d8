# frozen_string_literal: true

module Curium
  module Methods
    # Taking elements and views by position.
    module Indexing
      # Takes an index for each axis, or one that counts through all the elements in row-major order.
      #
      # An index is an Integer, a Range (stepped or endless too), +true+ for a whole axis, +:reverse+ for
      # one backwards, +:new+ for a new axis of length 1, or +false+ for all the remaining axes.
      # @return [Numeric, NArray] an element if no axis is left, else a view that writes through
      def [](*indices)
        return view_at(indices).extract unless indices.all?(Integer)

        Call.open { |call| call.borrow(:curium_array_index, id, Indices.pack(indices), indices.size) { call.item(_1) } }
      end

      # Stores the last argument into the part that the others select.
      def []=(*indices, source)
        (indices.empty? ? self : view_at(indices)).store(source)
      end

      # @return [NArray] a view of all the elements
      def view = view_at([:rest])

      private

      def view_at(indices) = view_from(:curium_array_index, Indices.pack(indices), indices.size)
    end

    NArray.include(Indexing)
  end
end
