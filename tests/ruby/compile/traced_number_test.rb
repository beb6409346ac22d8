# frozen_string_literal: true

require_relative "../support/compile_test_case"

class TracedNumberTest < CompileTestCase
  FLOAT_EDGES = [0.0, -0.0, 0.1, -1.0, 2.0, 3.0, 2049.0, 1 + (2.0**-30), 70_000.0, 1e-40, 2.0**-140, 1e-300, 1e39,
                 -INFINITY, NAN].freeze
  INTEGER_EDGES = [0, 1, -1, 2, 3, 4, -7, 300, 2049, (2**24) + 1, -(2**31)].freeze
  ELEMENTS = [0, -0.0, 1, -1, 0.1, 3, 100, -2048, 1e-3, 6e4, 1e30, 1e-30, INFINITY, NAN].freeze
  WITH_ARRAYS = {
    "x + n" => nil, "n + x" => nil, "x - n" => nil, "n - x" => nil, "x * n" => nil, "x / n" => nil, "n / x" => nil,
    "x ** n" => nil, "n ** x" => nil, "x.eq(n)" => nil, "x.dup.fill(n)" => nil, "Curium.where(x.eq(1), x, n)" => nil,
    "x.class[n, 1]" => nil, "x % n" => :<, "n % x" => :<, "x < n" => :<, "n <= x" => :<, "x.class.maximum(x, n)" => :<,
    "x.clip(n, nil)" => :isnan,
    "NMath.atan2(x, n)" => :signbit, "x.sort.searchsorted(n)" => :<
  }.freeze

  # An error comes at the latest with the next wait.
  def outcome
    bits_of(yield).tap { Curium.synchronize }
  rescue RangeError, ZeroDivisionError => e
    e.is_a?(FloatDomainError) ? RangeError : e.class
  end

  def assert_same_outcomes(source, numbers, *others, &block)
    function = Curium.compile(&block)
    numbers.each do |number|
      expected, actual = [block, function].map { |callable| outcome { callable.call(*others, number) } }

      shown = [*others, number].map { _1.is_a?(NArray) ? [_1.class, _1.to_a] : _1 }

      assert_equal expected, actual, "#{source} for #{shown}"
    end
  end

  on_each_device "it combines with arrays as the number would, whatever its value", signatures: false do
    numbers = [FLOAT_EDGES.map { DFloat[_1] }, INTEGER_EDGES.map { Int64[_1] }]
    (Curium.device.cpu? ? [Int8, UInt32, Int64, UInt64, *FLOATS, *COMPLEXES] : [HFloat, SFloat]).each do |type|
      x = DFloat.cast(ELEMENTS).cast_to(type).evaluate
      WITH_ARRAYS.each do |source, needed|
        next if needed && !(x.respond_to?(needed) && x.respond_to?(:<))

        block = instance_eval("->(x, y) { n = y[0]; #{source} }", __FILE__, __LINE__) # ->(x, y) { n = y[0]; x + n }
        numbers.each { assert_same_outcomes(source, _1, x, &block) }
      end
    end
  end

  on_each_device "complex numbers combine with arrays, and have parts" do
    numbers = [1 + 2i, 0.1 - 0.3i, Complex(1e-50, 1), Complex(2, 0)].map { DComplex[_1] }
    [SFloat, SComplex, Int32].each do |type|
      assert_same_outcomes("complex", numbers, type[1, 2, 3]) do |x, held|
        held[0].then { [x * _1, _1 - x, -_1, _1.conj, _1.real, _1.imag] }
      end
    end
  end

  on_each_device "numbers on the device have Ruby's arithmetic", signatures: false do
    integers = [7, -7, 0, 2, -2].map { Int64[_1] }
    floats = [7.5, -7.5, 0.0, -2.5, 0.1, INFINITY].map { DFloat[_1] }
    sources = %w[a+b a-b a*b a/b a%b a.fdiv(b) 3-a 2.5/a a%-3 a**2 -a a.abs a.abs2 a.floor a.ceil a.round a.truncate
                 a.real+b.imag]
    sources.product([integers, floats], [integers, floats]) do |source, lefts, rights|
      block = instance_eval(<<~RUBY, __FILE__, __LINE__ + 1)
        ->(x, y) { a, b = x[0], y[0]; #{source} } # ->(x, y) { a, b = x[0], y[0]; a+b }
      RUBY
      lefts.each { assert_same_outcomes(source, rights, _1, &block) }
    end
  end

  on_each_device "an Integer that would outgrow 64 bits raises" do
    function = Curium.compile { |x| x[0] * x[1] }

    assert_equal 2**62, function.call(Int64[2**31, 2**31])
    assert_error(RangeError, /does not fit in 64 bits/) { function.call(Int64[2**32, 2**31]) }
    assert_equal (2**64) - 1, Curium.compile(&:max).call(UInt64[(2**64) - 1])
  end

  on_each_device "Float arguments are parameters, and what follows from them alone has Ruby's bits" do
    grown = growth do
      assert_replays(->(n) { [sample(n, 4), 0.001 * (n + 1), n + 1.0] }) do |x, rate, t|
        step = rate * ((1 - (0.999**t))**0.5) / (1 - (0.9**t))
        [x - (step * x), step, x[t.floor % 4], (t / 3).round(2), x.sum * step, (t.round + 1).div(2), t.integer?]
      end
    end

    assert_equal 1, grown[:recordings]
    root = Curium.compile { |number| number**0.5 }
    root.call(4.0)
    assert_error(RecordingError, /was recorded with a Float/) { root.call(-4.0) }
  end

  on_each_device "whatever needs the value in Ruby raises, with the line and the cure", signatures: false do
    x = DFloat[1, 2]
    assert_refused(/to_f.*NMath.sqrt/, x) { |a| Math.sqrt(a.sum) }
    assert_refused(/to_f/, x) { |a| a[0..0].to_f }
    assert_refused(/to_i/, x) { |a| Array.new(a.argmax) }
    assert_refused(/`>`.*Curium.where/, x) { |a| a.sum > 1 ? a : -a }
    assert_refused(/Curium.where/, x) { |a| 1 < a.sum } # rubocop:disable Style/YodaCondition
    assert_refused(/Curium.where/, x) { |a| [a.sum, 1.0].max }
    assert_refused(/Curium.where/, x) { |a| (a > 0).all? }
    assert_refused(/zero\?/, 0.5) { |rate| rate.zero? ? 1 : 2 }
    assert_refused(/to_s.*print it after/, x) { |a| "loss #{a.sum}" }
    assert_refused(/`\*\*`/, x) { |a| a.sum**0.5 }
    assert_refused(/not contiguous/, DFloat.eye(2)) { |a| a[true, a.argmax] }
    assert_refused(/decides the type/, Int32[1], 0.5) { |a, least| a.clip(least, nil) }
    assert_replays(->(n) { [DFloat[n, 2]] }) { |a| a / NMath.sqrt(a.sum).extract * DFloat.minimum(a.max, 3).extract }
  end

  on_cpu "it is a Numeric, and shows its kind" do
    seen = []
    function = Curium.compile do |x, rate|
      seen.push(x.sum.is_a?(TracedNumber), rate.is_a?(Numeric), rate.inspect, x.argmax.inspect) && nil
    end
    function.call(DFloat[1], 0.5)

    assert_equal [true, true, "#<Curium::TracedNumber for a Float>", "#<Curium::TracedNumber for an Integer>"], seen
  end

  on_each_device "Ruby's sum of traced Floats is compensated, as that of plain ones is", signatures: false do
    assert_replays(->(n) { [Array.new(6) { sample(n + (9 * _1), 3) * (10**_1) }, n + 0.5] }) do |all, rate|
      [all.sum { (_1 * _1).sum }, all.each_with_index.sum { |x, place| x[0] * place }, all.map(&:sum).reduce(:+),
       [rate, 0.1, 0.2, 1e17, -1e17].sum, all.sum(&:argmax)]
    end
    assert_refused(/put a traced one first/, 0.5) { |rate| [0.1, 0.2, rate].sum }
  end

  on_cpu "a test for a traced number's class raises, and other uses of those classes do not", signatures: false do
    assert_refused(/test for Float.*Numeric/, DFloat[1], 0.5) { |x, rate| rate.is_a?(Float) ? x * rate : x }
    assert_refused(/test for Integer/, DFloat[1]) { |x| (x.argmax in Integer) ? x : -x }
    assert_replays(->(n) { [sample(n, 3), n + 0.5, 2] }) do |x, rate, width|
      (x * rate).clip(-Float::INFINITY, Float(width)) * (width.is_a?(Integer) && rate.is_a?(Numeric) ? 2 : 3)
    end
  end

  on_cpu "an array that is given twice is one object" do
    assert_replays(->(n) { sample(n, 3).then { [_1, n.odd? ? _1 : sample(n + 9, 3)] } }) { |a, b| a.equal?(b) ? a : -b }
  end

  on_cpu "a traced number is no key, and a method that needs a plain one names itself", signatures: false do
    assert_refused(/`hash`/, DFloat[1, 2]) { |x| { 0 => 1.0 }.fetch(x.argmax, 0.0) }
    assert_refused(/`percentile`.*plain numbers/, DFloat[1, 2], 0.5) { |x, share| x.percentile(share) }
    assert_refused(/inside a Complex/, 0.5) { |rate| Complex(1, rate) }
    assert_replays(->(n) { [Int32[n, 2]] }) { |x| [7.div(x[1]), x[0].succ, x[0].pred] }
  end
end
