# frozen_string_literal: true

require_relative "test_helper"
require_relative "support/element_model"

class NMathTest < CuriumTest
  # Exact series, where Ruby's Math has no such function and the plain formula would cancel.
  def self.series(x) = (1..30).sum { (x.to_r**_1) / yield(_1) }.to_f

  IN_MATH = %i[sqrt cbrt exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc].freeze
  REAL_MODELS = {
    **IN_MATH.to_h { [_1, Math.method(_1)] },
    exp2: ->(x) { 2**x },
    exp10: ->(x) { 10**x },
    expm1: ->(x) { x.abs < 0.25 ? series(x) { (1.._1).reduce(:*) } : Math.exp(x) - 1 },
    log1p: ->(x) { x.abs < 0.25 ? -series(-x, &:itself) : Math.log(1 + x) },
    sinc: ->(x) { x.zero? ? 1.0 : Math.sin(x) / x }
  }.freeze

  exp = ->(z) { Complex.polar(Math.exp(z.real), z.imag) }
  log = ->(z) { Complex(Math.log(z.abs), z.arg) }
  sqrt = ->(z) { z**0.5 }
  sinh = ->(z) { (exp[z] - exp[-z]) / 2 }
  cosh = ->(z) { (exp[z] + exp[-z]) / 2 }
  asinh = ->(z) { log[z + sqrt[(z * z) + 1]] }
  atanh = ->(z) { (log[1 + z] - log[1 - z]) / 2 }
  COMPLEX_MODELS = {
    exp:, log:, sqrt:, sinh:, cosh:, asinh:, atanh:, cbrt: ->(z) { z**(1.0 / 3) },
    exp2: ->(z) { 2**z }, exp10: ->(z) { 10**z },
    log2: ->(z) { log[z] / Math.log(2) }, log10: ->(z) { log[z] / Math.log(10) },
    sin: ->(z) { sinh[z * 1i] / 1i }, cos: ->(z) { cosh[z * 1i] }, sinc: ->(z) { sinh[z * 1i] / 1i / z },
    tanh: ->(z) { sinh[z] / cosh[z] }, tan: ->(z) { sinh[z * 1i] / cosh[z * 1i] / 1i },
    asin: ->(z) { asinh[z * 1i] / 1i }, acos: ->(z) { (Math::PI / 2) - (asinh[z * 1i] / 1i) },
    atan: ->(z) { atanh[z * 1i] / 1i }, acosh: ->(z) { log[z + sqrt[(z * z) - 1]] }
  }.freeze

  REAL_INPUTS = [0.0, -0.0, 1e-3, -1e-3, 0.3, -0.7, 1, -1, 1.5, -2.25, 4, 9.5, 27, -100, 1000,
                 INFINITY, -INFINITY, NAN].freeze
  COMPLEX_INPUTS = [1 + 2i, -0.5 + 0.25i, 0.75 - 1.5i, -2.5 - 1.25i, 0.5 + 0i, 0.25i].freeze

  REAL_MODELS.each do |name, model|
    on_each_device "#{name} of floats is Ruby's" do
      spread_of(FLOATS).each do |type|
        inputs = type.cast(REAL_INPUTS)
        expected = inputs.to_a.map { |x| ElementModel.convert(type, outside_domain_nan { model.call(x) }) }

        assert_function type, expected, NMath.public_send(name, inputs), ulps: 6, floor: smallest_normal(type)
      end
    end
  end

  COMPLEX_MODELS.each do |name, model|
    on_each_device "#{name} of complex numbers is the textbook's" do
      COMPLEXES.each do |type|
        assert_function type, COMPLEX_INPUTS.map(&model), NMath.public_send(name, type.cast(COMPLEX_INPUTS)), ulps: 64
      end
    end
  end

  on_each_device "atan2 and hypot are Ruby's" do
    %i[atan2 hypot].product(spread_of(FLOATS)) do |name, type|
      inputs = type[0.0, -0.0, 1, -1.5, 300, INFINITY, -INFINITY, NAN]
      expected = inputs.to_a.product(inputs.to_a).map { |y, x| ElementModel.convert(type, Math.send(name, y, x)) }

      assert_function type, expected, NMath.public_send(name, inputs[true, :new], inputs), ulps: 4
    end
    assert_close [5e300], NMath.hypot(DFloat[3e300], 4e300).to_a, 1e-15
  end

  on_each_device "frexp splits a float, and ldexp puts it together" do
    inputs = DFloat[0, 1, -48, 0.1, Float::MAX, 5e-324]
    fractions, exponents = NMath.frexp(inputs)

    assert_equal inputs.to_a.map { Math.frexp(_1) }, fractions.to_a.zip(exponents.to_a)
    assert_array DFloat, inputs.to_a, NMath.ldexp(fractions, exponents)
    assert_array DFloat, [INFINITY, 0], NMath.ldexp(DFloat[1, 1], [100_000, -100_000])
  end

  on_each_device "a result that is a whole number is exact" do
    [SFloat, DFloat].each do |type|
      tens = Array(0..(type == SFloat ? 10 : 22)).to_h { [_1, 10**_1] }
      twos = Array(-100..100).to_h { [_1, 2.0**_1] }
      { exp10: tens, log10: tens.invert, exp2: twos, log2: twos.invert, cbrt: (-200..200).to_h { [_1**3, _1] },
        sqrt: (0..200).to_h { [_1**2, _1] }, exp: { 0 => 1 }, cos: { 0 => 1 }, log: { 1 => 0 } }.each do |name, table|
        assert_close table.values, NMath.public_send(name, type.cast(table.keys)).to_a, 0, "#{type} #{name}"
      end
      assert_array type, [5, 13], NMath.hypot(type[3, 5], type[4, 12])
    end
  end

  on_each_device "an element has the same bits at any position and length", signatures: false do
    random = ::Random.new(1)
    REAL_MODELS.keys.product(Curium.device.cpu? ? [SFloat, DFloat] : [SFloat]) do |name, type|
      inputs = type.cast(Array.new(1100) { random.rand * 3 })
      whole = without_nan(NMath.public_send(name, inputs).to_a)
      [0..0, 1..3, 5..21, 1..1099, 1023..1025, (3..).step(7)].each do |part|
        assert_equal whole[part], without_nan(NMath.public_send(name, inputs[part]).to_a), "#{type} #{name} #{part}"
      end
    end
  end

  on_each_device "integers, Arrays and numbers are computed as DFloat" do
    assert_array DFloat, [2, 3], NMath.sqrt(Int8[4, 9])
    assert_array DFloat, [[2], [3]], NMath.sqrt([[4], [9]])
    assert_in_delta Math::E, NMath.exp(1).to_f, 1e-15
  end

  on_each_device "a function that has no complex form, or the wrong count of arguments, is refused" do
    assert_error(TypeError, /erf is not defined for DComplex/) { NMath.erf(DComplex[1]) }
    assert_error(ArgumentError, /atan2 takes 2 operands, not 1/) { NMath.atan2(DFloat[1]) }
  end

  private

  def outside_domain_nan
    yield
  rescue Math::DomainError
    NAN
  end

  def smallest_normal(type) = 2.0**(ElementModel::FORMATS[type][1] - 1)

  # The 16-bit types compute as SFloat does, so only their last rounding can differ.
  def assert_function(type, expected, actual, ulps:, floor: 0)
    ulps = 1 if [HFloat, BFloat].include?(type)

    assert_instance_of type, actual
    assert_close(expected, actual.to_a.flatten, ulps * ElementModel.epsilon(type), type.name, floor:)
  end
end
