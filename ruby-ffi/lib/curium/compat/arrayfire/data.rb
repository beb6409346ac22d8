# frozen_string_literal: true

module ArrayFire
  # Making and rearranging arrays. +ndims+ and +dims+ are as for Af_Array.new.
  module Data
    class << self
      def constant(ndims, dims, value) = filled(Curium::DFloat, ndims, dims, value)
      def constant_long(ndims, dims, value) = filled(Curium::Int64, ndims, dims, value)
      def constant_ulong(ndims, dims, value) = filled(Curium::UInt64, ndims, dims, value)

      # @return [Af_Array] each element's position along a dimension; -1 is the first too
      def range(ndims, dims, dim = 0) = Grid.wrap(positions(ndims, dims, dim == -1 ? 0 : dim))

      def identity(ndims, dims)
        Grid.wrap(Curium::DFloat.cast(positions(ndims, dims, 0).eq(positions(ndims, dims, 1))))
      end

      # @return [Af_Array] a matrix for each column, which is its diagonal, +offset+ above the main one
      def diag_create(array, offset)
        Grid.wrap(Grid.matrix(array, :diag_create).transpose.diag(offset).transpose(1, 2, 0))
      end

      # @return [Af_Array] a column for each matrix
      def diag_extract(array, offset) = Grid.by_matrix(Grid.of(array)) { _1.diagonal(offset).expand_dims(3) }

      def join(dim, first, second) = Grid.wrap(Grid.of(first).concatenate(Grid.of(second), axis: Grid.axis(dim)))

      # The arguments after the array are one for each dimension.
      def tile(array, *counts) = Grid.wrap(Grid.of(array).tile(*padded(counts, [1, 1, 1, 1])))
      def reorder(array, *order) = Grid.wrap(Grid.of(array).transpose(*padded(order, [0, 1, 2, 3])))
      def shift(array, *places) = Grid.wrap(Grid.of(array).roll(padded(places, [0, 0, 0, 0]), axis: [0, 1, 2, 3]))

      # @return [Af_Array] the columns one after another
      def flat(array) = Grid.wrap(Grid.of(array).transpose.flatten)

      def flip(array, dim) = Grid.wrap(Grid.of(array).reverse(Grid.axis(dim)))

      def lower(array, is_unit_diag) = triangle(array, is_unit_diag, &:tril)
      def upper(array, is_unit_diag) = triangle(array, is_unit_diag, &:triu)

      # @return [Af_Array] +chosen+ where the condition is not 0, and +other+ elsewhere; either may be a number
      def select(condition, chosen, other)
        choices = [chosen, other].map { _1.is_a?(Numeric) ? _1 : Grid.of(_1) }
        Grid.wrap(Curium.where(Grid.numbers(condition).ne(0), *choices))
      end

      # Keeps the array's elements where the condition is not 0, and takes +other+ elsewhere.
      # @return [true]
      def replace(array, condition, other)
        Grid.assign(array, Grid.of(array).class.cast(Grid.of(select(condition, array, other))))
        true
      end

      alias select_scalar_l select
      alias select_scalar_r select
      alias replace_scalar replace

      private

      def filled(type, ndims, dims, value) = Grid.wrap(Grid.build(ndims, dims) { type.new(*_1).fill(value) })

      def positions(ndims, dims, dim)
        axis = Grid::RANK - 1 - Grid.axis(dim)
        Grid.build(ndims, dims) do |shape|
          Curium::DFloat.new(*[1, 1, 1].insert(axis, shape[axis])).seq.broadcast_to(*shape)
        end
      end

      def padded(given, defaults)
        raise ArgumentError, "expected up to #{Grid::RANK} numbers, not #{given}" if given.size > Grid::RANK

        given + defaults.drop(given.size)
      end

      def triangle(array, is_unit_diag)
        Grid.by_matrix(Grid.numbers(array)) do |matrices|
          yield(matrices).tap { _1.diagonal.fill(1) if is_unit_diag }
        end
      end
    end
  end
end
