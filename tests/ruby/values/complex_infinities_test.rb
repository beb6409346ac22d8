# frozen_string_literal: true

require_relative "../test_helper"

# Annex G of the C standard: a number with an infinite part is infinite, whatever the other is.
class ComplexInfinitiesTest < CuriumTest
  INFINITIES = [[INFINITY, 0], [INFINITY, INFINITY], [NAN, -INFINITY], [-INFINITY, NAN], [1, INFINITY]]
               .map { Complex(*_1) }.freeze

  on_each_device "products and quotients" do
    COMPLEXES.each do |type|
      infinite = type.cast(INFINITIES)[true, :new]
      finite = type[1 + 1i, 2, -3i]

      [infinite * finite, infinite * infinite.transpose, infinite / finite, finite / 0, infinite / 0].each do |result|
        assert_predicate result.isinf, :all?
      end
      assert_predicate (finite / infinite).eq(0), :all?
      assert_equal [Complex(INFINITY, 2)], (type[Complex(INFINITY, 1)] * 2).to_a
      assert_equal [1], (type[Complex(type::MAX, type::MAX)] / Complex(type::MAX, type::MAX)).to_a
    end
  end

  on_each_device "functions" do
    quarter = Math::PI / 4
    {
      [:exp, -INFINITY, INFINITY] => [0, 0], [:exp, INFINITY, NAN] => [INFINITY, NAN], [:sinh, 0, INFINITY] => [0, NAN],
      [:cosh, INFINITY, INFINITY] => [INFINITY, NAN], [:tanh, INFINITY, INFINITY] => [1, 0],
      [:tan, NAN, INFINITY] => [0, 1],
      [:asin, INFINITY, INFINITY] => [quarter, INFINITY], [:acos, -INFINITY, 1] => [Math::PI, -INFINITY],
      [:acosh, -INFINITY, INFINITY] => [INFINITY, 3 * quarter], [:asinh, INFINITY, 1] => [INFINITY, 0],
      [:atanh, INFINITY, NAN] => [0, NAN], [:log, 1.5e308, 1.5e308] => [Math.log(1.5e308) + (Math.log(2) / 2), quarter]
    }.each do |(name, *parts), expected|
      assert_close expected, NMath.public_send(name, DComplex[Complex(*parts)])[0].rect, 1e-15, name.to_s
    end
  end
end
