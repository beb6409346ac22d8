# frozen_string_literal: true

module Curium
  # Brings nested Arrays with rows of any length, Ranges and arrays in them to one regular shape.
  module Ragged
    # Rows that are one Array many times over, and Ranges, can stand for more elements than any host could list.
    MAX_ELEMENTS = 2**32

    class << self
      # Refuses rows that are past a limit, in a time that follows from the memory that they take.
      # @return the rows
      def checked(rows) = rows.tap { check_size(extent(rows)) }

      # The rows, which are checked, with only Arrays and elements in them.
      def expand(rows)
        rows.flat_map do |item|
          next [expand(item)] if item.is_a?(Array)
          next item.ndim.zero? ? item.to_a : [item.to_a] if item.is_a?(NArray)

          elements_of(item)
        end
      end

      # The least shape that holds every row.
      def extent(rows, depth = 1, known = {}.compare_by_identity)
        check_depth(depth + known.fetch(rows, [0]).size - 1)
        return known[rows] = [rows.size] if !known.key?(rows) && rows.all?(Numeric)

        known[rows] ||= [length_of(rows), *widest(rows.grep(Array).map { extent(_1, depth + 1, known) })]
      end

      # The elements in row-major order. An element where a row should be starts that row, and +nil+ is an empty one.
      def pad(rows, shape)
        return [rows.is_a?(Array) ? rows.flatten.fetch(0, 0) : rows] if shape.empty?

        rows = [rows].compact unless rows.is_a?(Array)
        inner = shape.drop(1)
        Array.new(shape.first) { pad(rows.fetch(_1, 0), inner) }.flatten(1)
      end

      # What an item stands for in a row: a Range or an Enumerator is its elements.
      def elements_of(item) = (item in Range | Enumerator) ? sequence_of(item).to_a : [item]

      def check_depth(depth)
        return if depth <= ABI::MAX_RANK

        raise ArgumentError, "the Array contains itself, or is nested more than #{ABI::MAX_RANK} deep"
      end

      def check_size(shape)
        return if shape.reduce(1) { |count, length| count * [length, 1].max } <= MAX_ELEMENTS

        raise ArgumentError, "the Array stands for shape #{shape}, which is more than #{MAX_ELEMENTS} elements"
      end

      private

      def widest(shapes) = Array.new(shapes.map(&:size).max || 0) { |axis| shapes.map { _1.fetch(axis, 1) }.max }

      def length_of(row)
        row.size + (row.grep(Range) + row.grep(Enumerator)).sum { (sequence_of(_1).size || 1) - 1 }
      end

      def sequence_of(item)
        sequence = item.is_a?(Range) ? item.step(1) : item
        sequence.size == Float::INFINITY ? raise(RangeError, "#{item.inspect} has no end") : sequence
      end
    end
  end
  private_constant :Ragged
end
