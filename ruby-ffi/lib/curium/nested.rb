# frozen_string_literal: true

module Curium
  # Makes arrays from nested Ruby Arrays. As in Numo, a Range stands for its elements, an NArray for
  # its rows, and short rows are padded with zeros.
  module Nested
    class << self
      # @param shape [Array<Integer>, nil] a shape to pad or cut the rows to, in place of their own
      def to_narray(rows, type, device, shape = nil)
        return to_narray(rows, ElementType.of(DFloat), device, shape).cast_to(type.array_class) unless type.native?

        own_shape, memory = pack_regular(rows, type) unless type.bit?
        own_shape, memory = pack_any(rows, type, shape) unless memory && (shape.nil? || shape == own_shape)
        Transfer.upload(memory, own_shape, type, device)
      end

      def shape_of(rows) = extent(expand(rows, 1))

      # The class that NArray.cast picks for the elements.
      def class_of(rows)
        leaves = leaves_of(rows, 1)
        classes = leaves.grep(NArray).map(&:class).uniq
        numbers = leaves.grep_v(NArray)
        classes << class_of_numbers(numbers) if classes.empty? || !numbers.empty?
        classes.reduce(:upcast)
      end

      private

      def class_of_numbers(numbers)
        return DComplex if numbers.any?(Complex)

        numeric = numbers.grep(Numeric)
        return numbers.empty? ? Int32 : Bit if numeric.empty?
        return DFloat unless numeric.all?(Integer)

        numeric.minmax.all? { _1.bit_length < 32 } ? Int32 : Int64
      end

      def check_depth(depth)
        return if depth <= ABI::MAX_RANK

        raise ArgumentError, "the Array contains itself, or is nested more than #{ABI::MAX_RANK} deep"
      end

      def leaves_of(rows, depth)
        check_depth(depth)
        rows.flat_map { _1.is_a?(Array) ? leaves_of(_1, depth + 1) : elements_of(_1) }
      end

      def elements_of(item)
        return [item] unless item in Range | Enumerator

        sequence = item.is_a?(Range) ? item.step(1) : item
        raise RangeError, "#{item.inspect} has no end" if sequence.size == Float::INFINITY

        sequence.to_a
      end

      # The common case, with no Ruby code run per element: equal rows of plain numbers. Else nil.
      def pack_regular(rows, type)
        shape = shape_of_first(rows)
        shape.drop(1).each do |length|
          return nil unless rows.all? { _1.is_a?(Array) && _1.size == length }

          rows = rows.flatten(1)
        end
        [shape, type.pack(rows)] unless rows.any?(NArray)
      rescue TypeError
        nil
      end

      def shape_of_first(rows)
        shape = []
        while rows.is_a?(Array)
          check_depth((shape << rows.size).size)
          rows = rows.first
        end
        shape
      end

      def pack_any(rows, type, shape)
        rows = expand(rows, 1)
        shape ||= extent(rows)
        [shape, type.pack(pad(rows, shape).map { element(_1, type) })]
      end

      def element(value, type)
        number = type.number_for(value)
        raise TypeError, "#{value.inspect[0, 80]} cannot be an element of #{type.name}" unless number.is_a?(Numeric)
        return number unless type.bit?

        number.zero? ? 0 : 1
      end

      # The rows with only Arrays and elements in them.
      def expand(rows, depth)
        check_depth(depth)
        rows.flat_map do |item|
          next [expand(item, depth + 1)] if item.is_a?(Array)
          next item.ndim.zero? ? item.to_a : [item.to_a] if item.is_a?(NArray)

          elements_of(item)
        end
      end

      # The least shape that holds every row.
      def extent(rows)
        inner = rows.grep(Array).map { extent(_1) }
        [rows.size, *Array.new(inner.map(&:size).max || 0) { |axis| inner.map { _1.fetch(axis, 1) }.max }]
      end

      # The elements in row-major order. An element where a row should be starts that row.
      def pad(rows, shape)
        return [rows.is_a?(Array) ? rows.flatten.fetch(0, 0) : rows] if shape.empty?

        rows = [rows] unless rows.is_a?(Array)
        inner = shape.drop(1)
        Array.new(shape.first) { pad(rows.fetch(_1, 0), inner) }.flatten(1)
      end
    end
  end
  private_constant :Nested
end
