# frozen_string_literal: true

module Curium
  module Methods
    # Visiting the elements with a block, in row-major order. They are fetched in one transfer, before the block
    # first runs. With no block, each method gives an Enumerator.
    module Iteration
      # Yields each element.
      # @yieldparam element [Numeric]
      # @return [self]
      def each(&)
        return to_enum(:each) { size } unless block_given?

        flat_elements.each(&)
        self
      end

      # Yields each element with its indices.
      # @yieldparam entry [Array] an element, then its index on each axis
      # @return [self]
      def each_with_index
        return to_enum(:each_with_index) { size } unless block_given?

        lengths = ndim.zero? ? [1] : shape
        index = Array.new(lengths.size, 0)
        each do |element|
          yield [element, *index]
          advance_index(index, lengths)
        end
      end

      # Yields each slice along an axis, such as each row of a matrix.
      # @yieldparam part [NArray, Numeric] what each position on the axis selects: a view, or an element
      # @return [self]
      def each_over_axis(axis = 0, &)
        return to_enum(:each_over_axis, axis) unless block_given?
        return each(&) if ndim.zero? && axis == 0

        axis = axis_argument(:each_over_axis, axis)
        shape[axis].times { yield ndim == 1 ? self[_1] : view_at(index_along(axis, _1)) }
        self
      end

      private

      def advance_index(index, lengths)
        axis = index.size - 1
        while (index[axis] += 1) == lengths[axis] && axis > 0
          index[axis] = 0
          axis -= 1
        end
      end
    end

    # Computing new elements of the same type with a block, for every type but Bit.
    module Mapping
      # Computes each element with the block. For a large array, a block that {Curium.kernel} would take runs as a
      # kernel, with the values that Ruby gives.
      # @yieldparam element [Numeric]
      # @return [NArray]
      def map(&block)
        return to_enum(:map) { size } unless block

        Kernels.map(self, block)&.then { deliver_result(_1) } || deliver_mapped(each.map(&block))
      end

      # As {#map}, with the indices of each element, and always in Ruby.
      # @yieldparam entry [Array] an element, then its index on each axis
      # @return [NArray]
      def map_with_index(&) = block_given? ? deliver_mapped(each_with_index.map(&)) : to_enum(:map_with_index) { size }

      private

      def deliver_mapped(results) = deliver_result(Nested.from_elements(results, shape, element_type, device))
    end

    NArray.include(Iteration)
    Numbers.include(Mapping)
  end
end
