# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgSingularValuesTest < LinalgTestCase
  for_each_type "svd gives orthonormal vectors and descending values" do |type|
    matrices = SHAPES.map { random(type, *_1) } + [of_rank(type, 2, 6, 5), type.zeros(2, 3)]
    matrices.product(%w[svd sdd]).each do |a, driver|
      m, n = a.shape
      k = [m, n].min
      { "A" => [m, n], "S" => [k, k] }.each do |job, (left, right)|
        s, u, vt = Linalg.svd(a, job:, driver:)

        assert_shapes [[k], [m, left], [right, n]], [s, u, vt]
        assert_near a, (u[true, 0...k] * s).dot(vt[0...k, true])
        [u, adjoint(vt)].each { assert_orthonormal _1 }
        assert_equal s.to_a.map(&:abs).sort.reverse, s.to_a
        assert_near s, Linalg.svdvals(a, driver:)
      end
    end
  end

  for_each_type "the faster driver is as accurate on larger matrices, singular ones too" do |type|
    [random(type, 90, 70), of_rank(type, 20, 70, 70), type.zeros(70, 70)].product(%w[A S]).each do |a, job|
      s, u, vt = Linalg.svd(a, job:, driver: "sdd")

      assert_near Linalg.svdvals(a, driver: "svd"), s
      assert_near a, (u[true, 0...70] * s).dot(vt)
      [u, vt].each { assert_orthonormal _1 }
    end
  end

  on_each_device "job N gives no vectors, and scale does not matter", signatures: false do
    assert_shapes [[2], nil, nil], Linalg.svd([[3, 0], [0, -4]], job: "N")
    [[DFloat, 1e300], [DFloat, 1e-300], [SFloat, 1e30], [SFloat, 1e-30]].each do |type, scale|
      a = hermitian(type, 70)

      assert_near Linalg.svdvals(a), Linalg.svd(a * scale, driver: "sdd").first / scale
      assert_near Linalg.svdvals(a), Linalg.svdvals(a * scale) / scale
      assert_near Linalg.eigvalsh(a), Linalg.eigvalsh(a * scale) / scale
      assert_near Linalg.eigvalsh(a), Linalg.eigvals(a * scale).real.sort / scale
    end
  end
end
