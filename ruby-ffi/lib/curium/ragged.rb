# frozen_string_literal: true

module Curium
  # Brings nested Arrays with rows of any length, Ranges and arrays in them to one regular shape.
  module Ragged
    class << self
      # The rows with only Arrays and elements in them.
      def expand(rows, depth = 1)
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

      # What an item stands for in a row: a Range or an Enumerator is its elements.
      def elements_of(item)
        return [item] unless item in Range | Enumerator

        sequence = item.is_a?(Range) ? item.step(1) : item
        raise RangeError, "#{item.inspect} has no end" if sequence.size == Float::INFINITY

        sequence.to_a
      end

      def check_depth(depth)
        return if depth <= ABI::MAX_RANK

        raise ArgumentError, "the Array contains itself, or is nested more than #{ABI::MAX_RANK} deep"
      end
    end
  end
  private_constant :Ragged
end
