# frozen_string_literal: true

module Curium
  module Kernels
    # A point's own Arrays. One that is only read, at known positions, is just its elements.
    module LocalArrays
      MAX_SIZE = 1024
      # Up to this size, comparisons select an element at a position that is not known.
      MAX_SELECTED = 8

      private

      def tuple(parts, site = nil) = Composite.new(:array, parts, nil, site)

      # @return [Composite, LocalArray] a new Array
      def allocate(parts)
        site = frame.site
        @hints.arrays.key?(site) && !parts.empty? ? in_memory(parts, site) : tuple(parts, site)
      end

      def new_array(message)
        count, value = message.arguments
        size = count ? fixed(count).object : 0
        refuse("an Array of #{size} elements", "it may have #{MAX_SIZE}") unless size.between?(0, MAX_SIZE)
        return allocate([firm(value || NOTHING)] * size) unless message.block

        allocate(Array.new(size) { call_block(message.block, [Known.new(_1, true)]) })
      end

      # @return [Array, nil] nil unless it is an Array
      def elements_of(value)
        return value.parts if value in Composite[:array, *]
        return Array.new(value.capacity) { element_at(value, Known.new(_1)) } if value.is_a?(LocalArray)

        refuse("this use of a long captured Array", "index it") if sort_of(value) == :table
      end

      def array_size(array) = Known.new(array.is_a?(LocalArray) ? array.capacity : array.parts.size)

      def joined(*arrays) = allocate(arrays.flat_map { elements_of(_1) || refuse("an Array plus what is none") })

      # Yields each position.
      # @return [Known] false, having done nothing, if they are too many or not known
      def unrolled(size, block)
        is_short = size.is_a?(Known) && size.object <= Loop::MAX_UNROLLED_ITERATIONS
        size.object.times { call_block(block, [Known.new(_1, true)]) } if is_short
        Known.new(is_short)
      end

      # By a network, whose comparisons do not depend on the values.
      def sorted(array)
        items = elements_of(array).dup
        dispatch(array, :check_orders)
        Network.pairs(items.size).each do |low, high|
          items[low], items[high] = dispatch(array, :in_order, items[low], items[high]).parts
        end
        allocate(items)
      end

      def element_at(array, index)
        size = array_size(array).object
        return NOTHING if index.is_a?(Known) && !index.object.between?(-size, size - 1)
        return array.parts[index.object] if array.is_a?(Composite) && index.is_a?(Known)

        unroll_for(index)
        array.is_a?(Composite) ? selected(array, index) : load_element(array, index)
      end

      def selected(array, index)
        first, *others = parts = array.parts
        use_memory(array, []) if parts.size > MAX_SELECTED && array.site && parts.all? { plain?(_1) }
        position = dispatch(array, :checked_position, index, Known.new(outside(parts.size)))
        others.each.with_index(1).reduce(first) do |held, (part, at)|
          choose(dispatch(position, :==, Known.new(at)), part, held)
        end
      end

      def set_element(array, index, value)
        refuse("a write to a captured Array", "use an NArray, in Curium.parallel") unless array.site
        refuse("an Array that grows", "make it with Array.new(size, value)") if array_size(array).object.zero?
        note_use(array, :changed)
        unroll_for(index)
        store_element(array, index, value)
        value
      end

      def frozen_array(array) = array.tap { note_use(array, :frozen) if sort_of(array) == :array && array.site }

      # Which comes first may differ between points, so an Array may have only one of the two uses.
      def note_use(array, use)
        refuse("an Array that is both changed and frozen") unless (@array_uses[array.site] ||= use) == use
      end

      def outside(size) = " is outside an Array of #{size} elements"
    end
  end
end
