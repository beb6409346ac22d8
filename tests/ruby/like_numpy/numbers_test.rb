# frozen_string_literal: true

require_relative "../support/numpy_test_case"

class NumbersAsInNumPyTest < NumPyTestCase
  ODD = [0.0, -0.0, 1.0, -1.0, 0.1, 5.5, -7.25, 1e300, 1e-300, INFINITY, -INFINITY, NAN].freeze

  on_each_device "interp", signatures: false do
    each_sample(REALS) do |x|
      xp = x.class.cast([0, 1, 1, 4])
      fp = x.class.cast([2, 5, 3, 1])
      assert_as_numpy "np.interp(x, xp, fp)", Curium.interp(x, xp, fp), x:, xp:, fp:
    end
    x = DFloat[*ODD, 2, 2.5, 3]
    [[0, 1, 2, 3], [0, 0, 3, 3], [1, 2, 3]].zip([[1, INFINITY, INFINITY, 2], [1, 2, 3, 4], [1, NAN, 0]]) do |xp, fp|
      assert_as_numpy "np.interp(x, xp, fp, -5, 9)", Curium.interp(x, xp, fp, left: -5, right: 9), x:, xp:, fp:
    end
  end

  on_each_device "interp holds where its slope leaves the range of the type" do
    assert_array SFloat, [2.0**69], Curium.interp(SFloat[2.0**-71], SFloat[0, 2.0**-70], SFloat[0, 2.0**70])
    assert_array SFloat, [2.0**-81], Curium.interp(SFloat[2.0**79], SFloat[0, 2.0**80], SFloat[0, 2.0**-80])
    assert_array DFloat, [0], Curium.interp(DFloat[0.5], DFloat[0, 1], DFloat[-1e308, 1e308])
    assert_array DFloat, [1], Curium.interp(DFloat[0], DFloat[-1e308, 1e308], DFloat[0, 2])
  end

  on_each_device "interp takes numbers, complex values, one point and no x" do
    assert_in_delta 15.0, Curium.interp(1.5, [1, 2], [10, 20])
    assert_array DComplex, [0.5 + 1i], Curium.interp([0.5], [1, 0].reverse, DComplex[1, 2i])
    assert_array SFloat, [7, 7, 0], Curium.interp(SFloat[0, 1, 2], SFloat[1], SFloat[7], right: 0)
    assert_equal [0, 2], Curium.interp(DFloat.zeros(0, 2), [1, 2], [3, 4]).shape
  end

  on_each_device "gradient", signatures: false do
    each_sample(NUMBERS) do |a|
      assert_as_numpy "np.gradient(a + 0.0)", a.gradient, a: a
      x = DFloat[0, 0.5, 2, 2.25]
      [1, 2].each do |edge_order|
        assert_as_numpy "np.gradient(a * np.ones(1), -0.25, x, axis=(1, 2), edge_order=#{edge_order})",
                        a.gradient(-0.25, x, axis: [1, 2], edge_order:), a:, x:
      end
    end
  end

  on_each_device "gradient takes coordinates along any axis, and an empty array" do
    a = numbers(DFloat, 3, 2)
    assert_as_numpy "np.gradient(a, [4, 1, 0], axis=0)", a.gradient(UInt8[4, 1, 0], axis: 0), a: a
    assert_array DFloat, [2, 2], Int8[1, 2].gradient([0, 0.5])
    assert_in_delta 1.5, DFloat[1, NAN, 4].gradient([0, 1, 2])[1], 0
    assert_equal [3, 0], DFloat.zeros(3, 0).gradient(axis: 0).shape
  end

  on_each_device "cross" do
    each_sample(NUMBERS) do |a|
      b = numbers(a.class, 1, 3, 4, seed: 2)
      assert_as_numpy "np.cross(a, b, axis=1)", a.cross(b, axis: 1), a:, b:
    end
    [[[2, 1, 3], [4, 3], -1], [[3, 2], [3], 0], [[0, 3], [3], -1]].each do |first, second, axis|
      a, b = [first, second].map { numbers(DFloat, *_1, seed: _1.size) }
      assert_as_numpy "np.cross(a, b, axis=axis)", a.cross(b, axis:), a:, b:, axis:
    end
  end

  on_each_device "isclose and allclose" do
    a = DFloat[*ODD, 1 + 1e-6, 1 + 1e-4, 1e-9][true, :new]
    b = a.flatten
    assert_as_numpy "np.isclose(a, b)", a.isclose(b), a:, b: b
    assert_as_numpy "np.isclose(a, b, 0.9, 0, True)", a.isclose(b, rtol: 0.9, atol: 0, equal_nan: true), a:, b: b
    each_sample(TYPES) { |x| assert_as_numpy "np.isclose(x, 1, 0, 0.6)", x.isclose(1, rtol: 0, atol: 0.6), x: }
    assert_array Bit, [1, 0], UInt8[1, 44].isclose([2, 300], atol: 1)
    assert_equal [true, false, true, true], [SFloat[0.1].allclose(0.1, rtol: 0, atol: 0), b.allclose(b),
                                             b.allclose(b, equal_nan: true), DFloat.zeros(0).allclose(1)]
  end

  on_each_device "floor_div and floor_mod", signatures: false do
    each_sample(REALS) do |a|
      b = numbers(a.class, 3, 4, seed: 2).then { Curium.where(_1.eq(0), 5, _1) }
      assert_as_numpy "np.divmod(a, b)", [a.floor_div(b), a.floor_mod(b)], a:, b: b
      assert_equal [a.class] * 2, [a.floor_div(3).class, a.floor_mod(3).class]
    end
    [DFloat, SFloat].each do |type|
      a = type.cast(ODD)[true, :new]
      b = a.flatten
      assert_as_numpy "[*np.divmod(a, b), *(1 / x for x in np.divmod(a, b))]",
                      [a.floor_div(b), a.floor_mod(b)].then { _1 + _1.map(&:reciprocal) }, a:, b:
    end
  end

  on_each_device "floor_mod refuses a remainder that its type does not hold" do
    [[Int32[-5], 2**32], [Int8[-5], 200], [UInt8[5], -3], [Int64[-5], UInt64[(2**64) - 1]]].each do |a, b|
      assert_error(RangeError, "floor_mod: a remainder does not fit") { a.floor_mod(b) }
    end
    assert_array Int8, [100], Int8[-100].floor_mod(200)
  end

  on_each_device "floor_div and floor_mod take an operand as it was written" do
    values = [-(2**63), -7, 0, 7, (2**63) - 1]
    [2, -2, 300, 2**62].each do |divisor|
      assert_array Int64, values.map { _1 / divisor }, Int64.cast(values).floor_div(divisor)
      assert_array Int64, values.map { _1 % divisor }, Int64.cast(values).floor_mod(divisor)
    end
    assert_array Int32, [5], Int32[5].floor_mod(2**40)
    assert_array Int8, [-1, 0], Int8[-5, 5].floor_div(300)
    assert_array DFloat, [-3, 9], Int32[-1, 1].floor_div([0.4, 0.1])
    assert_array SFloat, [9], SFloat[1].floor_div(0.1)
    assert_array Int32, [2], Int32[-1].tap { _1.inplace.floor_mod(3) }
    assert_error(ZeroDivisionError, /\Afloor_div: divided by 0/) { Int32[1].floor_div(0) }
  end

  on_each_device "round takes digits" do
    a = DFloat[*ODD - [1e300], 0.125, 0.375, -2.5, 1234.5678, 150, 250, 2.675]
    [-2, 0, 1, 2, 5].each { assert_as_numpy "np.round(a, #{_1})", a.round(_1, half: :even), a:, tolerance: 0 }
    each_sample(FLOATS + COMPLEXES) { |x| assert_as_numpy "np.round(x, 1)", x.round(1, half: :even), x: }
    assert_array DFloat, [0.13, -0.13, 1e308], DFloat[0.125, -0.125, 1e308].round(2)
    assert_array HFloat, [60_000], HFloat[60_000].round(3)
    assert_equal [[0.0], [0.1], [1e-310]],
                 [DFloat[1e308].round(-400), DFloat[0.1].round(2**62), DFloat[1.2e-310].round(310)].map(&:to_a)
  end

  on_each_device "round of integers is exact" do
    values = [-250, -149, 5, 15, 250, 350, (2**62) + 50]
    %i[up even].product([1, -1, -2, -18, -19, -20]) do |half, digits|
      assert_array Int64, values.map { _1.round(digits, half:) }, Int64.cast(values).round(digits, half:)
    end
    assert_array UInt8, [130, 0], UInt8[125, 4].tap { _1.inplace.round(-1) }
  end

  on_each_device "var and stddev take ddof", signatures: false do
    each_sample(TYPES) do |a|
      [0, 2].each do |ddof|
        assert_as_numpy "[(a * np.ones(1)).var(-1, ddof=ddof), (a * np.ones(1)).std((0, 1), ddof=ddof, keepdims=True)]",
                        [a.var(axis: -1, ddof:), a.stddev(0, 1, ddof:, keepdims: true)], a:, ddof:
      end
    end
  end

  on_each_device "ddof leaves NaN out of the count, and may use the count up" do
    [SFloat, DFloat].each do |type|
      a = type[[1, NAN, 4], [NAN, NAN, 2]]
      assert_as_numpy "np.nanvar(a, 1)", a.var(axis: 1, ddof: 0, nan: true), a: a
      assert_equal [0, INFINITY], [type[3].var(ddof: 0), type[1, 2].stddev(ddof: 3)]
    end
  end

  on_each_device "several percentiles share a sort" do
    q = [0, 12.5, 50, 100]
    each_sample(REALS) do |a|
      assert_as_numpy "[np.percentile(a, q), np.percentile(a, q, (0, 2), keepdims=True)]",
                      [a.percentile(q), a.percentile(DFloat.cast(q), axis: [0, 2], keepdims: true)], a:, q:
    end
    a = DFloat[[1, NAN, 4], [3, 1, 2]]
    assert_as_numpy "[np.nanpercentile(a, q, 1), np.percentile(a, q, 1)]",
                    [false, true].map { a.percentile(q, axis: 1, nan: _1) }, a:, q: q
    assert_equal [0, 2], a.percentile([], axis: 1).shape
    assert_equal(*[[50], q].map { |percents| growth { a.percentile(percents).evaluate }[:launches] })
  end

  on_each_device "logsumexp" do
    each_sample(REALS) { |a| assert_as_numpy "np.logaddexp.reduce(a.astype(float), 1)", a.logsumexp(axis: 1), a: }
    a = DFloat[[1000, 1000], [-1000, -1001], [-INFINITY, -INFINITY], [INFINITY, 1], [-INFINITY, 2], [NAN, 3]]
    assert_as_numpy "np.logaddexp.reduce(a, 1, keepdims=True)", a.logsumexp(1, keepdims: true), a: a
    assert_equal 3, a[-1, true].logsumexp(nan: true)
    assert_in_delta Math.log(100_000), HFloat.zeros(100_000).logsumexp, 1e-5
  end

  on_each_device "ndtr is the normal distribution function, and ndtri inverts it far into the tail" do
    x = DFloat.linspace(-37, 1, 153)
    assert_close x.to_a.map { Math.erfc(-_1 / Math.sqrt(2)) / 2 }, NMath.ndtr(x).to_a, 1e-12
    assert_close x.to_a, NMath.ndtri(NMath.ndtr(x)).to_a, 2e-15, floor: 1
    assert_close [1.959963984540054, 2.506628274631e-10], NMath.ndtri([0.975, 0.5 + 1e-10]).to_a, 1e-7
    assert_array SFloat, [-INFINITY, 0, INFINITY, NAN, NAN, NAN], NMath.ndtri(SFloat[0, 0.5, 1, -0.1, 1.1, NAN])
    assert_array HFloat, [0, 0.5, 1, NAN], NMath.ndtr(HFloat[-INFINITY, 0, INFINITY, NAN])
    assert_array DFloat, [0.5], NMath.ndtr(UInt8[0])
  end

  on_each_device "where takes the result's type" do
    assert_array SFloat, [1, 0.5], Curium.where(Bit[1, 0], 1, 0.5, dtype: SFloat)
    assert_array Int8, [1, 4], Curium.where(Int8[1, 0], Int8[1, 2], Int8[3, 4], dtype: Int8)
    assert_array UInt8, [1, 4], Curium.where([1, 0], DFloat[1.5, 2], [3, 4], dtype: UInt8)
  end

  on_cpu "bad arguments are named", signatures: false do
    a = DFloat[[1, 2, 3], [4, 5, 6]]
    [[ArgumentError, /xp must ascend/, -> { Curium.interp(a, [2, 1], [1, 2]) }],
     [NArray::ShapeError, /xp and fp have shapes \[2\] and \[1\]/, -> { Curium.interp(a, [1, 2], [1]) }],
     [NArray::ShapeError, /axis 0 of shape \[2,3\] needs 3 elements/, -> { a.gradient(edge_order: 2) }],
     [NArray::ShapeError, /coordinates of shape \[2\] do not fit axis 1/, -> { a.gradient([0, 1]) }],
     [ArgumentError, /3 spacings do not fit 2 axes/, -> { a.gradient(1, 1, 1) }],
     [ArgumentError, /edge order is 1 or 2/, -> { a.gradient(edge_order: 3) }],
     [NArray::ShapeError, /cross: axis 0 of shape \[2,3\]/, -> { a.cross(a, axis: 0) }],
     [NArray::ShapeError, /allclose: shapes \[2,3\] and \[2\]/, -> { a.allclose([1, 2]) }],
     [TypeError, /floor_mod is not defined for DComplex/, -> { a.floor_mod(1i) }],
     [ArgumentError, /not :up or :even/, -> { a.round(half: :down) }],
     [ArgumentError, /var: ddof must be 0 or more/, -> { a.var(ddof: -1) }],
     [TypeError, /ddof must be an Integer/, -> { a.stddev(ddof: 0.5) }],
     [NArray::ShapeError, /var: cannot reduce an empty/, -> { DFloat.zeros(0).var(ddof: 0) }],
     [ArgumentError, /101 is out of range/, -> { a.percentile([1, 101]) }],
     [NArray::ShapeError, /logsumexp: cannot reduce an empty/, -> { DFloat.zeros(0).logsumexp }],
     [TypeError, /ndtri is not defined for DComplex/, -> { NMath.ndtri([1i]) }]].each do |error, message, call|
      assert_error(error, message, &call)
    end
  end
end
