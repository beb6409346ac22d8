# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/element_model"

class ElementwiseTest < CuriumTest
  ROUNDINGS = { floor: :floor.to_proc, ceil: :ceil.to_proc, trunc: :truncate.to_proc, round: :round.to_proc,
                rint: ->(x) { x.round(half: :even) } }.freeze

  on_each_device "sums, differences and products wrap or round in the type" do
    spread_of(NUMBERS).each do |type|
      %i[+ - *].each { assert_binary(type, _1, &_1) }
      assert_unary(type, :-@, &:-@)
      assert_unary(type, :square) { _1 * _1 }
    end
  end

  on_each_device "integer division truncates, as in C" do
    spread_of(INTEGERS).each do |type|
      divisors = ElementModel.samples(type) - [0]
      assert_binary(type, :/, rights: divisors) { |a, b| Rational(a, b).truncate }
      assert_binary(type, :%, rights: divisors) { |a, b| a - (Rational(a, b).truncate * b) }
      assert_unary(type, :reciprocal, elements: divisors) { Rational(1, _1).truncate }
    end
  end

  on_each_device "the least integer over -1 does not trap" do
    assert_equal [[-2**63], [0]], [(Int64[-2**63] / -1).to_a, (Int64[-2**63] % -1).to_a]
  end

  on_cpu "a quotient is exact on both sides of a multiple, up to the ends of the type" do
    (INTEGERS - [Int64, UInt64]).each do |type|
      divisors = [2, 3, 7, Integer.sqrt(type::MAX), type::MAX / 3, type::MAX - 1, type::MAX]
      pairs = divisors.product([type::MIN, type::MAX], [-1, 0, 1]).map do |divisor, bound, beside|
        [((bound.quo(divisor).truncate * divisor) + beside).clamp(type::MIN, type::MAX), divisor]
      end

      assert_array type, pairs.map { _1.reduce(:quo).truncate }, pairs.transpose.map { type.cast(_1) }.reduce(:/)
    end
  end

  on_each_device "a float to the power of -1 is its reciprocal" do
    spread_of(FLOATS).each do |type|
      values = type[3, -0.0, 0, INFINITY, NAN]

      assert_equal((1 / values).to_a.inspect, (values**-1).to_a.inspect)
    end
  end

  on_each_device "float division follows IEEE 754, and the remainder has the dividend's sign" do
    spread_of(FLOATS).each do |type|
      assert_binary(type, :/, &:/)
      assert_unary(type, :reciprocal) { 1 / _1 }
      assert_binary(type, :%) { |a, b| b.zero? || a.nan? ? NAN : (a.abs % b.abs) * (a <=> 0) }
    end
  end

  on_each_device "complex quotients and powers are Ruby's" do
    COMPLEXES.each do |type|
      %i[/ **].each { assert_binary(type, _1, ulps: 32, &_1) }
      assert_unary(type, :reciprocal, ulps: 4) { 1 / _1 }
    end
    assert_array DComplex, [1], DComplex[1e300 + 1e300i] / Complex(1e300, 1e300)
    assert_array DComplex, [-1, 0], DComplex[1i, 0]**2
  end

  on_each_device "integer powers wrap" do
    spread_of(INTEGERS).each { assert_binary(_1, :**, rights: [0, 1, 2, 5, 63], &:**) }
    assert_array Int32, [0, 0], Int32[2, -5]**-1
  end

  on_each_device "float powers are C's" do
    spread_of(FLOATS).each do |type|
      assert_binary(type, :**, rights: [0.0, 1.0, -2.0, 3.0], ulps: 4, &:**)
      assert_array type, [NAN, 0, INFINITY], type[-4, 0, INFINITY]**1.5
    end
  end

  on_each_device "a transposed operand is read rightly, up to the ragged edges of tiles" do
    [Int8, SFloat, DFloat, DComplex].product([[32, 32], [70, 48], [45, 131]]).each do |type, (rows, columns)|
      stack = (Int32.new(2, columns, rows).seq % 61).cast_to(type).evaluate
      expected = stack.to_a.map(&:transpose)
      total = type.zeros(2, rows, columns).evaluate
      total.inplace + stack.transpose(0, 2, 1)

      assert_equal expected, total.to_a
      assert_equal expected.map(&:reverse), stack.transpose(0, 2, 1).reverse(1).dup.to_a
    end
  end

  on_each_device "a power that is a whole number is exact" do
    [SFloat, DFloat].each do |type|
      { 0 => [1, 1], 1 => [10, -3], 2 => [100, 9], 2.0 => [100, 9], 3 => [1000, -27], 4 => [10_000, 81],
        5 => [100_000, -243] }.each { |count, powers| assert_array type, powers, type[10, -3]**count }
      assert_array type, [100, 1024, 3], type[10, 2, 9]**type[2, 10, 0.5]
    end
  end

  on_each_device "abs, sign and rounding" do
    spread_of(REALS).each do |type|
      assert_unary(type, :abs, &:abs)
      assert_unary(type, :sign) { (_1 <=> 0) || NAN }
      ROUNDINGS.each { |name, rounding| assert_unary(type, name) { _1.finite? ? rounding[_1] : _1 } }
    end
    assert_array DFloat, [0, (2**52) + 1], DFloat[0.5.prev_float, (2**52) + 1].round
  end

  on_each_device "comparisons give Bit, and are false beside NaN" do
    { eq: :==, ne: :!=, lt: :<, le: :<=, gt: :>, ge: :>= }.each do |name, operator|
      spread_of(%i[eq ne].include?(name) ? TYPES : REALS).each { assert_binary(_1, name, result: Bit, &operator) }
    end
  end

  on_each_device "nearly_eq allows for rounding, and no more" do
    assert_array Bit, [1, 0, 0], DFloat[0.1 + 0.2, 0.3001, NAN].nearly_eq(0.3)
    assert_array Bit, [1, 0], Int64[2**60, (2**60) + 1].close_to(2**60)
  end

  on_each_device "== compares shapes and all elements" do
    assert_equal Int8[1, 2], DFloat[1, 2]
    assert_operator DFloat[1, 2], :==, [1, 2]
    [DFloat[1, 3], DFloat[[1, 2]], DFloat[1, 2, 3], "text", nil].each { refute_equal DFloat[1, 2], _1 }
    refute_equal DFloat[NAN], DFloat[NAN]
  end

  on_each_device "minimum and maximum pass over NaN, unless asked not to" do
    left = DFloat[1, NAN, 5, NAN]
    right = DFloat[2, 3, NAN, NAN]

    assert_array DFloat, [1, 3, 5, NAN], DFloat.minimum(left, right)
    assert_array DFloat, [2, 3, 5, NAN], DFloat.maximum(left, right)
    assert_array DFloat, [1, NAN, NAN, NAN], DFloat.minimum(left, right, nan: true)
    assert_array DFloat, [2, NAN, NAN, NAN], DFloat.maximum(left, right, nan: true)
    assert_equal 7, Int8.maximum(7, -1)
  end

  on_each_device "the tests and the signs of floats" do
    spread_of(FLOATS).each do |type|
      { isnan: :nan?, isinf: :infinite?, isfinite: :finite?, isposinf: INFINITY.method(:==),
        isneginf: (-INFINITY).method(:==) }.each { |name, test| assert_unary(type, name, result: Bit, &test) }
      assert_array Bit, [0, 1, 1, 0], type[0.0, -0.0, -INFINITY, 2].signbit
      assert_array type, [-1, 2], type[1, -2].copysign([-0.0, 0.0])
    end
  end

  on_each_device "the parts of complex numbers" do
    ElementModel::PARTS.each do |type, part|
      %i[real imag].each { assert_unary(type, _1, result: part, &_1) }
      %i[abs arg].each { assert_unary(type, _1, result: part, ulps: 4, &_1) }
      assert_unary(type, :conj, &:conj)
      assert_array Bit, [0, 1, 0], type[1, Complex(0, NAN), Complex(0, INFINITY)].isnan
      assert_array type, [1 - 3i], type[1.5 - 2.5i].floor
    end
  end

  on_each_device "logic works on the bits" do
    spread_of([Bit, *INTEGERS]).each { |type| %i[& | ^].each { assert_binary(type, _1, &_1) } }
    spread_of(INTEGERS).each { assert_unary(_1, :~, &:~) }
    assert_array Bit, [1, 0], ~Bit[0, 1]
  end

  on_each_device "a shift by the width or more moves every bit out" do
    spread_of(INTEGERS).each do |type|
      counts = ElementModel.bits(type).then { [0, 1, _1 - 1, _1, _1 + 1, 127] }
      %i[<< >>].each { assert_binary(type, _1, rights: counts, &_1) }
    end
  end

  on_each_device "where broadcasts and promotes its three operands" do
    assert_array SFloat, [[1, 2], [0.5, 0.5]], Curium.where(Bit[[1], [0]], Int8[1, 2], SFloat[0.5])
    assert_array Int32, [7, 8, 7], Curium.where(DFloat[0.1, 0, NAN], 7, 8)
    assert_array DFloat, [1, 0], Curium.where([true, false], DFloat[1, NAN], 0)
  end

  on_each_device "operands broadcast along any axis" do
    assert_array Int32, [[[11, 21]], [[12, 22]]], Int32[[[1]], [[2]]] + Int32[10, 20]
    assert_array Int32, [2, 4], Int32[1, 2] * Int32.cast(2)
  end

  on_each_device "an empty result takes no launch" do
    assert_equal 0, growth { assert_equal [0, 3], (DFloat.zeros(0, 1) + DFloat[1, 2, 3]).evaluate.shape }[:launches]
  end

  on_each_device "a product is rounded before it is added to" do
    assert_array DFloat, [0], (DFloat[1 + (2.0**-30)] * (1 - (2.0**-30))) - 1
    assert_array HFloat, [0], HFloat[2048] + 1 - 2048
  end

  on_each_device "every length and alignment is covered exactly once", signatures: false do
    [1, 3, 255, 257, 1023, 1025, 4099, 65_537, 200_003].product([0, 1], [UInt8, UInt32]) do |length, skipped, type|
      part = skipped...(skipped + length)
      target = type.zeros(length + 2).evaluate
      target[part] = type.new(length + 2).seq.evaluate[part] | 1
      greatest = ElementModel.range(type).end

      assert_equal Array.new(length + 2) { part.cover?(_1) ? (_1 & greatest) | 1 : 0 }, target.to_a
    end
  end

  private

  def assert_unary(type, name, elements: ElementModel.samples(type), **options, &model)
    assert_modelled elements.map(&model), type.cast(elements).public_send(name), type, name, **options
  end

  # Takes every pair of the type's samples, by broadcasting.
  def assert_binary(type, name, rights: ElementModel.samples(type), **options, &model)
    lefts = ElementModel.samples(type)
    actual = type.cast(lefts)[true, :new].public_send(name, type.cast(rights))

    assert_modelled lefts.product(rights).map { |a, b| model.call(a, b) }, actual, type, name, **options
  end

  def assert_modelled(exact, actual, type, name, result: type, ulps: 0)
    expected = exact.map { ElementModel.convert(result, { true => 1, false => 0, nil => 0 }.fetch(_1, _1)) }

    assert_instance_of result, actual
    assert_close expected, actual.to_a.flatten, ulps.zero? ? 0 : ulps * ElementModel.epsilon(type), "#{type} #{name}"
  end
end
