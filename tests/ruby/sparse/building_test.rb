# frozen_string_literal: true

require_relative "../support/sparse_test_case"

class SparseBuildingTest < SparseTestCase
  on_each_device "triplets in any order add up" do
    matrix = Sparse.from_triplets(UInt8[2, 0, 2, 0], Int64[1, 3, 1, 0], SFloat[1, 2, 4, 0], shape: [4, 5])

    assert_sparse SFloat[[0, 0, 0, 2, 0], [0] * 5, [0, 5, 0, 0, 0], [0] * 5], matrix
    assert_equal [3, Int32, [0, 3, 1]], [matrix.nnz, matrix.indices.class, matrix.indices.to_a]
    assert_sparse DFloat[[0, 2], [1, 0]], Sparse.from_triplets([0, 1, 0], [1, 0, 1], 1)
    assert_sparse DComplex[[2i]], Sparse.from_triplets([0], [0], [2i])
    assert_sparse DFloat.zeros(2, 3), Sparse.from_triplets([], [], [], shape: [2, 3])
  end

  on_each_device "a dense array of any type and layout gives its elements that are not zero" do
    VALUE_TYPES.each { |type| holey(type, 5, 7).then { assert_sparse _1, Sparse.cast(_1) } }
    layouts_of(holey(DFloat, 4, 3)).each { assert_sparse _1.dup, Sparse.cast(_1) }
    assert_equal [DFloat, DFloat, SFloat], [[[1, 0]], Bit[[1]], HFloat[[1]]].map { Sparse.cast(_1).dtype }
    assert_equal 1, Sparse.cast([[NAN, 0]]).nnz
    [[0, 3], [3, 0], [2, 2]].each { assert_sparse DFloat.zeros(*_1), Sparse.cast(DFloat.zeros(*_1)) }
  end

  on_each_device "diagonals are SciPy's" do
    assert_as_numpy "scipy.sparse.diags([1, [2, 3, 4], [5, 6]], [-1, 0, 2], (3, 4)).toarray()",
                    Sparse.diags([1, [2, 3, 4], DFloat[5, 6]], [-1, 0, 2], shape: [3, 4]).to_dense
    assert_sparse DFloat[[0, 7, 0], [0, 0, 8], [0, 0, 0]], Sparse.diags([7, 8], 1)
    assert_sparse SFloat[[0, 0], [1, 0], [0, 1]], Sparse.eye(3, 2, offset: -1, dtype: SFloat)
  end

  on_each_device "three arrays are checked, copied and put in order" do
    indices = Int32[2, 0, 2, 1]
    matrix = Sparse.new([1, 2, 3, 4], indices, [0, 3, 4], shape: [2, 3])
    ordered = Sparse.new([1, 2, 3, 4], indices.sort.store([0, 1, 2, 1]).tap { indices = _1 }, [0, 3, 4], shape: [2, 3])
    indices[0] = 99

    assert_sparse DFloat[[2, 0, 4], [0, 4, 0]], matrix
    assert_equal [0, 1, 2, 1], ordered.indices.to_a
    [[1, 3, 4], [0, 3, 3], [0, 5, 4]].each do |indptr|
      assert_error(IndexError, /indptr must rise from 0 to .* 4/) { Sparse.new(1..4, [0] * 4, indptr, shape: [2, 3]) }
    end
    assert_error(IndexError, /column 3 is out of range for 3 columns/) { Sparse.new([1], [3], [0, 1], shape: [1, 3]) }
  end

  on_each_device "the values can be written, and the pattern cannot" do
    matrix = Sparse.cast([[1, 0], [2, 3]])
    before = matrix.dot([1, 1])
    copy = matrix.dup
    matrix.data.inplace * 10

    assert_equal [[1, 5], [10, 50], [1, 5]], [before, matrix.dot([1, 1]), copy.dot([1, 1])].map(&:to_a)
    assert_raises(ArgumentError) { matrix.indices[0] = 9 }
    assert_raises(ArgumentError) { matrix.indptr.inplace + 1 }
  end

  on_each_device "a matrix outlives the scope that made it, moves, and goes through Marshal" do
    matrix = Curium.scope { Sparse.cast(DFloat[[1, 0], [2, 3]]).with_index_type(Int64) }
    Curium.scope { matrix.data && nil }
    loaded = Marshal.load(Marshal.dump(matrix))

    assert_equal [matrix, Int64], [loaded, loaded.indptr.class]
    assert_equal [[1, 0], [2, 3]], matrix.to("cpu").to(Curium.device).to_dense.to_a
    assert_equal "#<Curium::Sparse of DFloat, 2 by 2, with 3 entries, on #{Curium.device}>", matrix.inspect
    assert_raises(ArgumentError) { Sparse.allocate.marshal_load([2]) }
  end

  on_each_device "columns may outnumber Int32" do
    wide = Sparse.from_triplets([1, 0], [2**40, 5], [3, 4])

    assert_equal [[2, (2**40) + 1], [5, 2**40], 3], [wide.shape, wide.indices.to_a, wide[1, -1]]
    assert_error(RangeError, /Int32 cannot index/) { wide.with_index_type(Int32) }
    assert_error(RangeError, /2\^63 elements/) { Sparse.from_triplets([0], [0], 1, shape: [2**40, 2**40]) }
  end

  on_each_device "bad input is refused with its cause", signatures: false do
    assert_error(IndexError, /row -1 is negative/) { Sparse.from_triplets([-1], [0], 1) }
    assert_error(IndexError, /row 2 is out of range for 2 rows/) { Sparse.from_triplets([2], [0], 1, shape: [2, 2]) }
    assert_error(TypeError, /rows must be integers/) { Sparse.from_triplets([0.5], [0], 1) }
    assert_error(NArray::ShapeError, /2 rows for 1 columns/) { Sparse.from_triplets([0, 1], [0], 1) }
    assert_error(NArray::ShapeError, /values of shape \[2\] for 3/) { Sparse.from_triplets(0..2, 0..2, [1, 2]) }
    assert_error(NArray::ShapeError, /two axes/) { Sparse.cast([1, 2]) }
    assert_error(ArgumentError, /must be \[rows, columns\]/) { Sparse.from_triplets([0], [0], 1, shape: 3) }
    assert_error(NArray::ShapeError, /at offset 1: .*\[3\] for 2/) { Sparse.diags([1, 2, 3], 1, shape: [3, 3]) }
    assert_error(TypeError, /expected an array/) { Sparse.cast("a") }
  end
end
