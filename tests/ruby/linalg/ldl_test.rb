# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgLdlTest < LinalgTestCase
  for_each_type "ldl factors indefinite matrices" do |type|
    hollow = hermitian(type, 12) * (1 - type.eye(12))
    (SIZES.map { hermitian(type, _1) } + [hollow, type.zeros(3, 3), type.ones(4, 4)]).each do |a|
      %w[U L].each { assert_factors(a, _1, true) }
    end
  end

  on_each_device "a complex matrix may be symmetric instead" do
    a = random(DComplex, 12, 12).then { (_1 + _1.transpose) * (1 - DFloat.eye(12)) }

    %w[U L].each { assert_factors(a, _1, false) }
  end

  on_each_device "a matrix with no pivot on its diagonal gets a block" do
    outer, d, order = Linalg.ldl(DComplex[[0, 2i], [-2i, 0]])

    assert_equal [[[1, 0], [0, 1]], [[0, 2i], [-2i, 0]], [0, 1]], [outer, d, order].map(&:to_a)
  end

  private

  def assert_factors(a, uplo, hermitian)
    outer, d, order = Linalg.ldl(one_triangle(a, uplo), uplo:, hermitian:)
    triangle = outer[order, true]
    joined = a.shape[0] > 1 ? d.diagonal(1).to_a.map { _1 != 0 } : []

    assert_near a, outer.dot(d).dot(hermitian ? adjoint(outer) : outer.transpose), slack: 100
    assert_equal [uplo == "U" ? triangle.triu : triangle.tril, [1]], [triangle, triangle.diagonal.to_a.map(&:abs).uniq]
    assert_equal d.triu(-1).tril(1), d
    assert joined.each_cons(2).none?(&:all?), "two blocks overlap"
  end
end
