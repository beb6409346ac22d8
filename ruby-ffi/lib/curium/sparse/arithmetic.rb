# frozen_string_literal: true

require_relative "core"

module Curium
  class Sparse
    # A number on the left of an operator.
    class Scale
      def initialize(number)
        @number = number
      end

      def *(other) = other * @number

      %i[+ - / **].each do |name|
        define_method(name) { |_| raise TypeError, "a number #{name} a sparse matrix is not sparse; use to_dense" }
      end
    end

    # Products, and the element-wise operations that keep zeros.
    module Arithmetic
      # The matrix product.
      # @param other [NArray, Array, Sparse] a vector or a matrix
      # @return [NArray, Sparse] sparse if the other is
      def dot(other) = other.is_a?(Sparse) ? pair(:dot, other) : dot_dense(other, 0)

      # The element-wise sum.
      # @param other [Sparse, NArray, Array]
      # @return [Sparse, NArray] sparse if the other is
      def +(other) = other.is_a?(Sparse) ? pair(:add, other) : to_dense + dense_term(:+, other)

      # The element-wise difference.
      # @return [Sparse, NArray] sparse if the other is
      def -(other) = other.is_a?(Sparse) ? self + -other : to_dense - dense_term(:-, other)

      # The element-wise product. An array is broadcast, so a vector scales the columns, and <tt>v[true, :new]</tt> the
      # rows.
      # @param other [Numeric, NArray, Array, Sparse]
      # @return [Sparse]
      def *(other) = other.is_a?(Sparse) ? pair(:multiply, other) : with_data(data * at_entries(:*, other))

      # Divides the stored entries.
      # @param other [Numeric, NArray, Array]
      # @return [Sparse]
      def /(other) = with_data(data / at_entries(:/, other))

      # Negates the entries.
      # @return [Sparse]
      def -@ = with_data(-data)

      # The magnitudes of the entries.
      # @return [Sparse]
      def abs = with_data(data.abs)

      # The complex conjugates of the entries.
      # @return [Sparse]
      def conj = with_data(data.conj)

      # Lets a number stand on the left of <tt>*</tt>.
      def coerce(number) = [Scale.new(number), self]

      private

      def pair(name, other)
        Core.matrix(:curium_sparse_pair, ABI::SPARSE_PAIRINGS.index(name), id, Core.id_of(name, other))
      end

      def dot_from(left) = dot_dense(left, 1)

      def dot_dense(other, is_left)
        other = beside_values(:dot, other)
        array(:curium_sparse_dot, Handle.id_of(other), is_left)
      end

      # A list takes the matrix's type, as it does beside an array.
      def beside_values(name, other)
        array = Core.arrays(name, data, other).last
        other.is_a?(NArray) || array.is_a?(Methods::Complexes) ? array : array.cast_to(dtype)
      end

      def at_entries(name, other)
        return other if other.is_a?(Numeric)

        other = beside_values(name, other)
        array(:curium_sparse_at_entries, Handle.id_of(other))
      end

      def dense_term(name, other)
        other.is_a?(Numeric) ? raise(TypeError, "a sparse matrix #{name} a number is not sparse; use to_dense") : other
      end

      def override_operation(name, operands)
        return self * operands.first if name == :multiply
        return yield [operands.first, to_dense] if name in :add | :subtract

        raise TypeError, "#{name} does not take a sparse matrix; use to_dense, or compute on data and use with_data"
      end
    end
  end
end
