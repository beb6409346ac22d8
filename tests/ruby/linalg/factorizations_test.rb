# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgFactorizationsTest < LinalgTestCase
  for_each_type "lu gives a permutation and two triangles" do |type|
    [*SHAPES.map { random(type, *_1) }, of_rank(type, 2, 6, 5), type.zeros(3, 3)].each do |a|
      p, l, u = Linalg.lu(a)
      k = a.shape.min

      assert_near a, p.dot(l).dot(u)
      assert_orthonormal p
      assert_equal [l.tril, [1] * k, u.triu, [k, a.shape[1]]], [l, l.diagonal.to_a, u, u.shape]
      assert_equal [p.dot(l), u], Linalg.lu(a, permute_l: true)
    end
  end

  on_each_device "lu_fact packs as LAPACK does" do
    lu, pivots = Linalg.lu_fact([[1, 3], [2, 4]])

    assert_array DFloat, [[2, 4], [0.5, 1]], lu
    assert_array Int32, [2, 2], pivots
  end

  for_each_type "qr gives orthonormal columns and a triangle" do |type|
    [*SHAPES.map { random(type, *_1) }, of_rank(type, 2, 6, 5)].each do |a|
      m, n = a.shape
      { "reduce" => m, "economic" => [m, n].min }.each do |mode, inner|
        q, r = Linalg.qr(a, mode:)

        assert_shapes [[m, inner], [inner, n]], [q, r]
        assert_near a, q.dot(r)
        assert_orthonormal q
        assert_equal r.triu, r
      end
      assert_equal Linalg.qr(a).last, Linalg.qr(a, mode: :r)
    end
  end

  on_each_device "raw qr gives the reflectors and their scales" do
    packed, scales = Linalg.qr([[3], [4]], mode: "raw")

    assert_near DFloat[[-5], [0.5]], packed
    assert_near DFloat[1.6], scales
  end
end
