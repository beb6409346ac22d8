# frozen_string_literal: true

require_relative "../support/sparse_test_case"

class SparseOperationsTest < SparseTestCase
  on_each_device "products with vectors and matrices are the dense ones, in every type and width of index" do
    VALUE_TYPES.product([Int32, Int64]) do |type, index_type|
      dense = holey(type, 9, 6)
      matrix = Sparse.cast(dense).with_index_type(index_type)

      [[6], [6, 1], [6, 3], [6, 24]].each do |shape|
        factor = numbers(type, *shape, seed: 2)

        assert_array type, dense.dot(factor).to_a, matrix.dot(factor)
      end
    end
  end

  on_each_device "a factor may be a view, of another type, or empty", signatures: false do
    matrix = Sparse.cast(dense = holey(SFloat, 5, 4))
    factors = [*layouts_of(numbers(SFloat, 4, 4)), numbers(SFloat, 17)[1..].reshape!(4, 4), numbers(SFloat, 5)[1..]]

    [*factors, numbers(Int32, 4), numbers(HFloat, 4), numbers(DComplex, 4, 2)].each do |factor|
      assert_array dense.dot(factor).class, dense.dot(factor).to_a, matrix.dot(factor)
    end
    [numbers(SFloat, 5), numbers(DFloat, 3, 5)].each { assert_equal _1.dot(dense), _1.dot(matrix) }
    assert_equal [[5, 0], [0, 0]], [matrix.dot(SFloat.zeros(4, 0)).shape, Sparse.cast([[0], [0]]).dot([NAN]).to_a]
    assert_error(NArray::ShapeError, /\[5,4\] and \[5\] do not align/) { matrix.dot(SFloat.ones(5)) }
  end

  on_each_device "rows of very different lengths give exact sums, which repeat" do
    random = Curium::Random::Generator.new(seed: 1)
    rows, columns = [6, 1].map { ((random.uniform([300_000])**_1) * 40_000).cast_to(Int32) }
    matrix = Sparse.from_triplets(rows, columns, 1, shape: [40_000] * 2)
    whole = numbers(DFloat, 40_000, 5)

    [whole, whole[true, 0]].each do |factor|
      expected = factor.new_zeros.scatter_add(rows, false, factor[columns, false])
      noisy = NMath.sin(factor.cast_to(SFloat) * 77)
      DFloat.new(*factor.shape).fill(NAN).evaluate.free

      assert_equal expected, matrix.dot(factor)
      assert_equal 1, Array.new(4) { matrix.cast_to(SFloat).dot(noisy).to_binary }.uniq.size
    end
  end

  on_each_device "a long row of single precision keeps its digits" do
    row = Sparse.cast(SFloat.new(1, 1 << 20).fill(0.1))

    assert_close [104_857.6] * 3, [row.dot(SFloat.ones(1 << 20))[0], *row.dot(SFloat.ones(1 << 20, 2)).to_a[0]], 1e-4
  end

  on_each_device "two sparse matrices add and multiply as dense ones do" do
    [DFloat, SComplex].each do |type|
      a, b, c = [[6, 5], [6, 5], [5, 7]].each_with_index.map { |shape, seed| holey(type, *shape, seed:) }
      p, q, r = [a, b, c].map { Sparse.cast(_1) }

      assert_sparse a + b, p + q
      assert_sparse a - b, p - q
      assert_sparse a * b, p * q
      assert_sparse (a * a) + a, (p * p) + p
      assert_sparse a.dot(c), p.dot(r)
      assert_sparse a.kron(c), Sparse.kron(p, r)
      assert_sparse a.transpose.dup, p.transpose
    end
  end

  on_each_device "so do those with no entries, or no terms" do
    none = Sparse.cast(DFloat.zeros(2, 2))
    corner = Sparse.cast([[0, 1], [0, 0]])

    [none + none, none * corner, corner * corner.transpose, none.dot(corner), corner.dot(corner), none.transpose,
     (corner - corner.dup).eliminate_zeros].each { assert_equal [0, [0, 0, 0]], [_1.nnz, _1.indptr.to_a] }
    assert_equal [0, [0, 0], [0, 0]], [none.sum, none.sum(axis: 0).to_a, none.diagonal.to_a]
    assert_equal [none, 0], [corner - corner.dup, Sparse.kron(none, corner).nnz]
  end

  on_each_device "a product with more terms than one batch holds is whole", signatures: false do
    dense = numbers(SFloat, 260, 260).abs + 1

    assert_equal dense.dot(dense), Sparse.cast(dense).then { _1.dot(_1) }.to_dense
  end

  on_each_device "numbers and arrays scale it, and a dense term gives a dense sum", signatures: false do
    matrix = Sparse.cast(dense = holey(SFloat, 4, 3))

    [2, 0.5i, SFloat[1, 2, 4], SFloat[[1], [2], [4], [8]], numbers(SFloat, 4, 3).abs + 1].each do |scale|
      [matrix * scale, scale * matrix].each { assert_sparse dense * scale, _1 }
      assert_equal dense / scale, (matrix / scale).to_dense
    end
    assert_sparse dense.abs, (-matrix).conj.abs
    assert_equal [dense * 2, dense * 2, dense * 2], [matrix + dense, dense + matrix, (dense * 3) - matrix]
    [-> { matrix + 1 }, -> { 1 - matrix }, -> { dense / matrix }, -> { NMath.exp(matrix) }].each do |dense_result|
      assert_error(TypeError, /use to_dense/, &dense_result)
    end
    assert_raises(NArray::ShapeError) { matrix * SFloat.ones(4) }
    assert_raises(NArray::ShapeError) { matrix + matrix.transpose }
  end

  on_each_device "sums, diagonals and slices are the dense ones" do
    matrix = Sparse.cast(dense = holey(DFloat, 6, 5))

    assert_equal [dense.sum, dense.sum(0), dense.sum(1)], [matrix.sum, matrix.sum(0), matrix.sum(axis: -1)]
    (-5..4).each { assert_equal dense.diagonal(_1).to_a, matrix.diagonal(_1).to_a }
    assert_equal dense.to_a, Array.new(6) { |row| Array.new(5) { matrix[row - 6, _1] } }
    [1..3, (0..).step(2), :reverse, [4, 0, 4], Bit[1, 0, 0, 1, 0, 1], true].each do |rows|
      assert_sparse dense[rows, true].dup, matrix[rows, true]
    end
    assert_sparse dense[2..2, [3, 1]].dup, matrix[2, [3, 1]]
    assert_equal [[0, 5], [0]], [matrix[[], true].shape, matrix.diagonal(9).shape]
    [[6, 0], [0, 5], [[6], true]].each { |index| assert_raises(IndexError) { matrix[*index] } }
  end

  on_each_device "columns are taken from a matrix too wide to transpose" do
    a = Sparse.from_triplets([0, 1], [5, 2**40], [1, 2])

    assert_array DFloat, [[0, 1], [0, 0]], a[true, 4..5].to_dense
    assert_array DFloat, [[0, 1, 0], [2, 0, 2]], a[true, [-1, 5, 2**40]].to_dense
    assert_raises(IndexError) { a[true, [2**41]] }
    assert_error(TypeError, "holds floats or complex") { a.cast_to(Int32) }
  end
end
