# frozen_string_literal: true

# Coordinates on a grid.
module Curium
  class << self
    # The coordinates of every point of a grid, as in NumPy.
    # @param vectors [Array<NArray, Array, Range>] the coordinates along each axis
    # @param indexing [:xy, :ij] with +:xy+ the first two axes change places, so that x runs along a row
    # @return [Array<NArray>] each vector, repeated over the grid. They take no memory until they are stored.
    def meshgrid(*vectors, indexing: :xy)
      is_cartesian = %w[ij xy].index(indexing.to_s) or
        raise ArgumentError, "meshgrid: indexing is #{indexing.inspect}, not :xy or :ij"
      arrays = Operation.arrays_from(vectors)
      Array.new(arrays.size) { Functions.compute(:meshgrid, arrays, _1, is_cartesian) }
    end

    # Converts flat indices to coordinates.
    # @param indices [NArray, Array, Integer] row-major ones, as +argmax+, +max_index+ and +where+ give
    # @param shape [Array<Integer>]
    # @return [Array<NArray, Integer>] the coordinates along each axis
    # @example
    #   row, column = Curium.unravel_index(a.argmax, a.shape)
    def unravel_index(indices, shape)
      lengths = Values.integers(Arguments.list(:unravel_index, "the shape", shape))
      array = NArray.cast(indices)
      Array.new(lengths.size) { Functions.compute(:unravel_index, array, lengths, _1).extract }
    end
  end
end
