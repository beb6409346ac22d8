# frozen_string_literal: true

require_relative "sparse/arithmetic"
require_relative "sparse/building"
require_relative "sparse/solvers"

module Curium
  # A sparse matrix in compressed rows: a pattern, which never changes, and an array with a value for each entry.
  # Values are SFloat, DFloat or complex. Its names are SciPy's.
  # @example
  #   a = Curium::Sparse.from_triplets([0, 1, 1], [0, 0, 1], [2.0, -1.0, 3.0], shape: [2, 2])
  #   a.dot(Curium::DFloat[1, 1]).to_a # => [2.0, 2.0]
  class Sparse
    include Overriding
    include Arithmetic
    extend Building
    extend Solvers

    MARSHAL_FORMAT = 1
    private_constant :Arithmetic, :Building, :Core, :MARSHAL_FORMAT, :Scale, :Solvers

    # @return [NArray] a view of the values, row by row; a write to it changes the matrix
    attr_reader :data

    # A matrix from SciPy's three arrays, which it checks and copies. A row's columns may be in any order, and repeats
    # add up.
    # @param shape [Array(Integer, Integer)]
    def initialize(data, indices, indptr, shape:)
      arrays = Core.arrays(:Sparse, data, indices, indptr)
      adopt(Call.open { |call| call.object(:curium_sparse_new, *Core.ids(arrays), Core.shape(:Sparse, shape)) })
    end

    # @return [Array(Integer, Integer)] the numbers of rows and columns
    def shape = @shape.dup

    # @return [Integer] the number of axes, which is 2
    def ndim = 2

    # @return [Integer] how many entries it stores, of which some may be zeros
    def nnz = data.size

    # @return [Class] the type of its values
    def dtype = data.class

    # @return [Device] where its arrays are
    def device = data.device

    # @return [Int32, Int64] a read-only view of each entry's column
    def indices = part(:indices)

    # @return [Int32, Int64] a read-only view of where each row starts, and where the last ends
    def indptr = part(:indptr)

    # @return [Array(NArray, NArray, NArray)] the rows, the columns and the values of its entries
    def to_triplets = [part(:row_indices), indices.dup, data.dup]

    # @return [NArray] a dense array with the same elements
    def to_dense = part(:dense)

    # A diagonal, as a dense vector.
    # @param offset [Integer] how far above the main one
    # @return [NArray]
    def diagonal(offset = 0) = array(:curium_sparse_diagonal, Arguments.int64(:diagonal, "the offset", offset))

    # The sum of all the elements, or of each row or column.
    # @param axis [Integer, nil] 0 for each column's sum, and 1 for each row's
    # @return [Numeric, NArray]
    def sum(along = nil, axis: along)
      return part(:sum).extract if axis.nil?
      raise NArray::DimensionError, "sum: a matrix has no axis #{Shown[axis]}" unless axis in -2 | -1 | 0 | 1

      part(axis.to_i.even? ? :column_sums : :row_sums)
    end

    # Takes an index for each axis, as an array does.
    # @return [Numeric, Sparse] a number for two Integers, and else a copy, which keeps both axes
    def [](rows, columns)
      taken = take(:curium_sparse_take_rows, rows)
      return taken.diagonal(checked_column(columns))[0] if [rows, columns].all?(Integer)

      columns.equal?(true) ? taken : taken.take(:curium_sparse_take_columns, columns)
    end

    # The transpose. The first one of a pattern sorts it, and later ones only move the values.
    # @return [Sparse]
    def transpose = matrix(:curium_sparse_transpose)

    # @return [Sparse] a matrix with the same pattern, and a copy of other values
    def with_data(values)
      values = Core.arrays(:with_data, data, values).last
      matrix(:curium_sparse_with_data, Handle.id_of(values))
    end

    # @return [Sparse] the same matrix, with its values in another type
    def cast_to(type)
      return with_data(data.cast_to(type)) if ElementType.of(type).inexact?

      raise TypeError, "cast_to: a sparse matrix holds floats or complex numbers, not #{type}"
    end

    # The same matrix, with its indices in another type.
    # @param type [Class] Int32 or Int64
    # @return [Sparse]
    def with_index_type(type) = matrix(:curium_sparse_with_index_type, ElementType.of(type).number)

    # @return [Sparse] the same matrix, without the stored entries that are zero
    def eliminate_zeros = matrix(:curium_sparse_eliminate_zeros)

    # @return [Sparse] the matrix itself if it is on that device, else a copy there
    def to(name) = Devices.find(name).then { _1 == device ? self : matrix(:curium_sparse_to, _1.index) }

    # Writes a Matrix Market file (.mtx), or one that +scipy.sparse.load_npz+ reads (.npz).
    # @param compress [Boolean] for .npz
    # @return [self]
    def save(path, compress: false)
      Call.open { |call| call.invoke(:curium_sparse_save, id, File.path(path), compress ? 1 : 0) }
      self
    end

    # Whether the shapes and all the elements are equal, whichever zeros are stored.
    def ==(other)
      return false unless other.is_a?(Sparse) && shape == other.shape

      [self, other].map { _1.eliminate_zeros.to_triplets }.reduce(:==)
    end

    def inspect = "#<#{self.class} of #{dtype.name[/\w+\z/]}, #{shape.join(' by ')}, with #{nnz} entries, on #{device}>"
    alias to_s inspect

    # What Marshal stores. The device is not in it: a matrix is loaded onto the current one.
    def marshal_dump = [MARSHAL_FORMAT, shape, data.dup, indices.dup, indptr.dup]

    # Becomes the matrix that {#marshal_dump} described.
    def marshal_load(payload)
      unless payload in [MARSHAL_FORMAT, Array => shape, NArray => values, NArray => columns, NArray => starts]
        raise ArgumentError, "marshal_load: the payload of a #{self.class} must be [1, shape, data, indices, indptr]"
      end

      initialize(values, columns, starts, shape:)
      adopt(with_index_type(columns.class).owner)
    end

    protected

    attr_reader :owner

    def take(function, index)
      indices = [index]
      words = Indices.resolve!(indices, self)
      matrix(function, Values.pack(words))
    end

    private

    def initialize_copy(original) = adopt(original.with_data(original.data).owner)

    def adopt(owner)
      @owner = owner
      Call.open do |call|
        call.invoke(:curium_sparse_describe, id, call.output)
        @shape = call.output.get_array_of_int64(0, 2).freeze
      end
      @data = part(:data)
      self
    end

    def id = @owner.id
    def map_values = with_data(yield(data))
    def array(function, *arguments) = Call.open { |call| call.array(function, id, *arguments) }
    def matrix(function, *arguments) = Core.matrix(function, id, *arguments)
    def part(name) = array(:curium_sparse_array, ABI::SPARSE_PARTS.index(name))

    def checked_column(column)
      return column % @shape.last if (-@shape.last...@shape.last).cover?(column)

      raise IndexError, "index #{column} is out of range for axis 1 of shape #{shape}"
    end
  end
end
