# frozen_string_literal: true

require_relative "../test_helper"

class SpecialFunctionsTest < CuriumTest
  on_each_device "lgamma and tgamma agree with Ruby's" do
    inputs = [0.1, 0.5, 1.5, 3.0, 10.25, 30.0, -0.5, -2.25]

    inputs.zip(NMath.lgamma(inputs).to_a) { |x, got| assert_in_epsilon Math.lgamma(x).first, got, 1e-13 }
    inputs.zip(NMath.tgamma(inputs).to_a) { |x, got| assert_in_epsilon Math.gamma(x), got, 1e-13 }
  end

  on_each_device "erfinv undoes erf, up to the last value below 1" do
    [1e-300, 1e-9, 0.1, 0.49, 0.5, -0.3].each { assert_in_epsilon _1, Math.erf(NMath.erfinv([_1])[0]), 1e-15 }
    [2.0**-3, 2.0**-20, 2.0**-53].each { assert_in_epsilon _1, Math.erfc(NMath.erfinv([1 - _1])[0]), 1e-13 }

    assert_array SFloat, [-INFINITY, 0, INFINITY, NAN, NAN], NMath.erfinv(SFloat[-1, 0, 1, 2, NAN])
  end

  on_each_device "kahan_sum keeps what a plain sum rounds away" do
    values = DFloat.ones(100_002)
    values[[0, -1]] = [1e30, -1e30]

    assert_equal 100_000, values.kahan_sum
    assert_equal Complex(4, -4), (DFloat[1e16, 1, 1, 1, 1, -1e16] * Complex(1, -1)).kahan_sum
    assert_array DFloat, [1, INFINITY], DFloat[[1, NAN], [INFINITY, 1]].kahan_sum(axis: 1, nan: true)
  end
end
