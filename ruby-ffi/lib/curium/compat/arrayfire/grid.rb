# frozen_string_literal: true

module ArrayFire
  # Goes between an Af_Array and its grid: a Curium array of four axes, one for each of ArrayFire's dimensions.
  # No grid is ever written to, so arrays may share one.
  module Grid
    RANK = 4

    class << self
      def of(array)
        raise TypeError, "expected an Af_Array, not #{array.inspect[0, 80]}" unless array.is_a?(Af_Array)

        array.instance_variable_get(:@grid)
      end

      # The grid in a type that has arithmetic.
      def numbers(array) = of(array).then { _1.is_a?(Curium::Bit) ? Curium::UInt8.cast(_1) : _1 }

      # The grid in a type that has fractions.
      def inexact(array)
        of(array).then { (_1 in Curium::SFloat | Curium::SComplex | Curium::DComplex) ? _1 : Curium::DFloat.cast(_1) }
      end

      # @return [Curium::NArray] the two axes of an array that has no more
      def matrix(array, name)
        grid = inexact(array)
        raise ArgumentError, "#{name}: expected a matrix, but the dims are #{array.dims}" if array.ndims > 2

        grid[true, true, 0, 0]
      end

      # @param values [Curium::NArray] the axes that it lacks come last
      def wrap(values) = assign(Af_Array.allocate, values)

      def assign(array, values)
        raise ArgumentError, "an Af_Array has at most #{RANK} dimensions, not #{values.ndim}" if values.ndim > RANK

        values = values.expand_dims(values.ndim) while values.ndim < RANK
        array.tap { _1.instance_variable_set(:@grid, values) }
      end

      # Makes a grid on the current device, from the block's array, whose row-major order becomes column-major.
      # @yieldparam shape [Array<Integer>] the dimensions in reverse
      def build(ndims, dims)
        shape = lengths(ndims, dims).reverse
        Curium.with_device(Device.__send__(:current)) { yield(shape).transpose }
      end

      def axis(dim)
        return dim if dim.is_a?(Integer) && dim.between?(0, RANK - 1)

        raise ArgumentError, "a dimension is from 0 to #{RANK - 1}, not #{dim.inspect}"
      end

      # The keywords of a reduction along one dimension.
      def along(dim) = { axis: axis(dim), keepdims: true }

      # Yields the grid with its first two axes last, where Curium has its matrices, and wraps the block's array.
      def by_matrix(*grids) = wrap(yield(*grids.map { _1.transpose(2, 3, 0, 1) }).transpose(2, 3, 0, 1))

      # As arrayfire-rb gives every number.
      def float(number) = number.real? ? number.to_f : number

      private

      def lengths(ndims, dims)
        given = dims.first(ndims).grep(Integer).grep(0..) if (1..RANK).cover?(ndims) && dims.is_a?(Array)
        return given + ([1] * (RANK - ndims)) if given && given.size == ndims

        raise ArgumentError, "expected from 1 to #{RANK} dimensions and their lengths, not #{ndims.inspect} and " \
                             "#{dims.inspect[0, 80]}"
      end
    end
  end
  private_constant :Grid
end
