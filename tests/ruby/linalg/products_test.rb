# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgProductsTest < LinalgTestCase
  on_each_device "matmul is dot, but never broadcasts the summed axis" do
    assert_array Int32, [[19, 22], [43, 50]], Linalg.matmul([[1, 2], [3, 4]], [[5, 6], [7, 8]])
    assert_array HFloat, [[[3]], [[7]]], Linalg.matmul(HFloat[[[1, 2]], [[3, 4]]], HFloat[[1], [1]])
    assert_equal [11, 11], [Linalg.dot([1, 2], [3, 4]), Linalg.matmul([1, 2], [3, 4])]
    assert_error(NArray::ShapeError, /matmul: shapes \[2,1\] and \[3,2\] do not align/) do
      Linalg.matmul(DFloat.ones(2, 1), DFloat.ones(3, 2))
    end
    assert_error(NArray::ShapeError, /needs an axis/) { Linalg.matmul(2, [[1]]) }
  end

  on_each_device "TF32 is on only in its block, its fiber, and on a GPU" do
    a = SFloat.new(256, 256).fill(1 + (2.0**-13)).evaluate
    eye = SFloat.eye(256).evaluate
    rounds = -> { [a.dot(eye), Linalg.dot(a, eye), Linalg.matmul(a, eye)].map { _1 != a }.uniq }

    Linalg.with_tf32 do
      assert_equal [!Curium.device.cpu?], rounds.call
      assert_equal [false], Linalg.with_tf32(false, &rounds)
      assert_equal [false], Fiber.new(&rounds).resume
      assert_equal DFloat.cast(a), DFloat.cast(a).dot(eye)
    end
    assert_raises(IOError) { Linalg.with_tf32 { raise IOError } }
    assert_equal [false], rounds.call
  end

  for_each_type "matrix_power multiplies" do |type|
    a = invertible(type, 5) / 6

    assert_equal [type.eye(5), a], [0, 1].map { Linalg.matrix_power(a, _1) }
    assert_near [a].cycle(7).reduce(:dot), Linalg.matrix_power(a, 7)
    assert_near type.eye(5), Linalg.matrix_power(a, -3).dot(a).dot(a).dot(a)
  end

  on_each_device "a large power takes few products" do
    assert_equal 12_586_269_025, Linalg.matrix_power([[1, 1], [1, 0]], 50)[0, 1]
    assert_array DFloat, [[1, -2**63], [0, 1]], Linalg.matrix_power([[1, 1], [0, 1]], -2**63)
  end

  for_each_type "expm exponentiates the eigenvalues" do |type|
    a = hermitian(type, 7) * 2
    values, vectors = Linalg.eigh(a)

    assert_near (vectors * NMath.exp(values)).dot(adjoint(vectors)), Linalg.expm(a), slack: 100
  end

  on_each_device "expm keeps small terms beside large ones" do
    skewed = Linalg.expm(SFloat[[1, 1e8], [0, -1]])

    assert_close [Math::E, 1e8 * Math.sinh(1), 0, 1 / Math::E], skewed.to_a.flatten, 1e-5
    assert_close [0, 1 / Math::E, Math.exp(-50)], Linalg.expm(DFloat[-1e20, -1, -50].diag).diagonal.to_a, 1e-12
    assert_array DFloat, [[INFINITY]], Linalg.expm([[1e4]])
  end

  on_each_device "expm of a rotation, and of a matrix with too few eigenvectors" do
    assert_near DFloat[[Math.cos(10), -Math.sin(10)], [Math.sin(10), Math.cos(10)]], Linalg.expm([[0, -10], [10, 0]])
    assert_near DFloat[[1, 1, 0.5], [0, 1, 1], [0, 0, 1]], Linalg.expm([[0, 1, 0], [0, 0, 1], [0, 0, 0]], 13)
    assert_near DFloat[[1.25 / 0.75]], Linalg.expm([[0.5]], 1)
    assert_array DFloat, [[1]], Linalg.expm([[0]])
    assert_error(ArgumentError, /order must be from 1 to 64, not 0/) { Linalg.expm([[1]], 0) }
  end
end
