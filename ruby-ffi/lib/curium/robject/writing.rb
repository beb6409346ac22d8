# frozen_string_literal: true

module Curium
  module Methods
    # Changing the elements of an RObject.
    module ObjectWriting
      # Writes an array, a nested Array or any other object over the elements, broadcast.
      # It acts as if the source were copied first.
      # @return [self]
      def store(source)
        check_writable
        source = [source] if source in Range | Enumerator
        source = source.is_a?(Array) ? RObject.__send__(:from_rows, source, shape) : RObject.cast(source)
        write_elements(source.__send__(:elements_filling, shape))
      end

      # Sets every element to one object, which may be an Array.
      # @return [self]
      def fill(object) = write_elements(Array.new(size, object))

      # As {NArray#[]=}. A list that is stored into one element must have one element, as in Numo.
      def []=(*indices, source)
        check_writable
        if indices.empty? || !indices.all?(Integer)
          view_at(indices).store(source)
        else
          @objects[object_positions[*indices]] = (source in Array | NArray) ? sole_element(source) : source
        end
      end

      # Sets the elements to <tt>first + step * i</tt>, in row-major order.
      # @return [self]
      def seq(first = 0, step = 1) = write_elements(Array.new(size) { first + (step * _1) })
      alias indgen seq

      # Sets the elements to Floats, as {NArray#logseq} does.
      # @return [self]
      def logseq(*numbers) = store(Positions.on_host { DFloat.new(shape).logseq(*numbers) })

      # Sets the elements to random Floats, as {NArray#rand} does.
      def rand(*bounds) = store(Positions.on_host { DFloat.new(shape).rand(*bounds) })

      # Sets one diagonal to an object, and the other elements to zero.
      # @return [self]
      def eye(object = 1, offset = 0)
        write_elements(Positions.pick([0, object], Positions.on_host { Int64.new(shape).eye(1, offset) }))
      end

      private

      def write_elements(elements)
        check_writable
        Positions.list(object_positions).each_with_index { |position, index| @objects[position] = elements[index] }
        self
      end

      def sole_element(list)
        array = RObject.cast(list)
        return array[0] if array.size == 1

        raise NArray::ShapeError, "cannot store shape #{array.shape} into one element; a[[i]].fill(list) makes it one"
      end

      # @return [Array] the elements, broadcast to a shape, in row-major order
      def elements_filling(lengths)
        return flat_elements if shape == lengths
        return Array.new(lengths.reduce(1, :*), read_item) if ndim.zero?

        Positions.pick(@objects, Positions.counting(lengths).store(object_positions))
      end
    end

    Objects.include(ObjectWriting)
  end
end
