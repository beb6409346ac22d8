# frozen_string_literal: true

require "timeout"
require_relative "../support/kernel_test_case"

class KernelFunctionsTest < KernelTestCase
  STEPS = Curium.kernel do |n|
    count = 0
    while n > 1
      n = n.even? ? n / 2 : (3 * n) + 1
      count += 1
    end
    count
  end

  on_each_device "a kernel broadcasts arrays, Ruby Arrays and numbers" do
    kernel = Curium.kernel { |x, y, z| x > y ? x * z : y }

    assert_array DFloat, [[2.0, 3.0], [2.0, 3.0], [2.0, 2.0]], kernel.call(DFloat[[1], [2], [4]], [2, 3], 0.5)
    assert_array DFloat, [], kernel.call(DFloat.zeros(0), 1, 2)
    assert_equal [111, [3, 1]], [STEPS[27], Curium.kernel { |a, b| a.divmod(b) }.call(7, 2)]
    assert_equal [0, 1], [1, 2].map(&STEPS)
    assert_error(NArray::ShapeError, /functions_test.rb:\d+.*\[2\].*\[3\]/) { kernel.call([1, 2], [1, 2, 3], 1) }
    assert_error(ArgumentError, /takes 3 arguments, not 1/) { kernel.call(DFloat[1]) }
  end

  on_each_device "it is pending, sees its arguments as they were, and fuses with its neighbours" do
    numbers = Int64.new(5).seq(1).evaluate
    result = nil

    assert_equal 0, growth { result = (STEPS.call(numbers + 1) * 2) + numbers }[:launches]
    assert_equal 1, growth { result.evaluate }[:launches]
    assert_equal [3, 16, 7, 14, 21], result.to_a
    assert_equal 1, growth { assert_equal 15, STEPS.call(numbers).sum }[:launches]
    later = STEPS.call(numbers)
    numbers.fill(1)

    assert_equal [0, 1, 7, 2, 5], later.to_a
  end

  on_each_device "a loop runs once for all the slices that read it, and for all its results" do
    numbers = Int64.new(6).seq(1).evaluate
    steps = STEPS.call(numbers)

    assert_equal 2, growth { assert_equal [1, 6, -5, 3, 3], (steps[1..] - steps[..-2]).to_a }[:launches]
    both = Curium.kernel { |n| [STEPS.call(n), n.odd?, n * 0.5] }.call(numbers * 3)

    assert_equal 1, growth { both.each(&:evaluate) }[:launches]
    assert_equal [Int64, Bit, DFloat], both.map(&:class)
    assert_equal [[7, 8, 19, 9, 17, 20], [1, 0, 1, 0, 1, 0], [1.5, 3, 4.5, 6, 7.5, 9]], both.map(&:to_a)
  end

  on_each_device "it takes views of any layout, and joins reductions of any axis" do
    kernel = Curium.kernel { |a, b| a > b ? Math.sqrt(a - b) : -b }
    [[3, 5], [70, 130], [1100, 1030]].each do |shape|
      a, b = [shape, shape.reverse].map { SFloat.new(*_1).rand.evaluate }
      a = a[(-1..0).step(-1), true]
      same = Curium.where(a > b.transpose, NMath.sqrt(a - b.transpose), -b.transpose)

      [->(x) { x }, ->(x) { x.sum(axis: 0) }, ->(x) { x - x.max(axis: 1, keepdims: true) }].each do |use|
        assert_equal use[same].to_binary, use[kernel.call(a, b.transpose)].to_binary
      end
    end
  end

  on_each_device "a literal takes the other operand's type, and integers wrap at their width" do
    { UInt8[200] => UInt8[145], Int32[2**30] => Int32[1 - (2**31)], SFloat[0.1] => (SFloat[0.1] * 2) + 1,
      HFloat[1.5] => HFloat[4], Bit[1] => Int64[3], UInt64[2**63] => UInt64[1],
      SComplex[1i] => SComplex[1 + 2i] }.each do |given, expected|
      assert_array expected.class, expected.to_a, Curium.kernel { (_1 * 2) + 1 }.call(given)
    end
    assert_array Int64, [500], Curium.kernel { _1 + 300 }.call(UInt8[200])
    assert_array Int64, [600], Curium.kernel { |x| (1..3).sum { x } }.call(UInt8[200])
    assert_array DFloat, [2.0**60], Curium.kernel { _1 * (2.0**-200) * (2.0**260) }.call(SFloat[1])
    assert_array SFloat, [1, 0], Curium.kernel { _1 > 0 ? 1.0 : 0 }.call(SFloat[1, -1])
    assert_array Bit, [1, 1], Curium.kernel { |big, small| big > small }.call(UInt64[0, 2**63], Int8[-1, 5])
    assert_array UInt32, [3], Curium.kernel { |x, k| (x << k) | (x >> (32 - k)) }.call(UInt32[0x8000_0001], 1)
  end

  on_each_device "captured numbers and arrays are read at each call, with no new compile" do
    scale = 2.0
    table = DFloat[1, 2, 3]
    @shift = 1
    kernel = Curium.kernel { |i| (table[i] * scale) + @shift }
    first = kernel.call(Int32[0, -1]).evaluate
    pending = kernel.call(Int32[0, -1])
    scale = 10.0
    @shift = 5
    table[0] = 7

    assert_equal 0, growth { assert_equal [75, 35], kernel.call(Int32[0, -1]).to_a }[:compiles]
    assert_equal [[3, 7]] * 2, [first.to_a, pending.to_a]
    scale = 3
    table = Int16[[4, 5], [6, 7]].transpose

    assert_array Int64, [23, 26], kernel.call(Int32[1, -1])
  end

  on_cpu "a call notices each change in the kind of what is captured" do
    value = nil
    kernel = Curium.kernel { |x| x + value }
    indexing = Curium.kernel { |x| x + value[1] }
    [[2, 3], [0.5, 1.5], [-(2**63), 1 - (2**63)], [2, 3]].each do |given, expected|
      value = given
      2.times { assert_equal [expected], kernel.call(Int64[1]).to_a }
    end
    value = 2**64

    assert_raises(CompileError) { kernel.call(Int64[1]) }
    value = Int32[5, 6, 7, 8]
    results = [indexing.call(Int64[1]), value.reshape!(2, 2) && indexing.call(Int64[1])]
    value = SFloat[[0, 0.5], [0, 0]]

    assert_equal [[7], [7], [1.5]], [*results, indexing.call(Int64[1])].map(&:to_a)
  end

  on_cpu "one block's code serves other objects, with their own methods and variables" do
    base = Class.new do
      def self.<=(_other) = raise("a class's own operator is none of Curium's business")
      def with_gain(gain) = tap { @gain = gain }
      def shift(x) = x + 1
      def kernel = Curium.kernel { |x| shift(x) * @gain }
    end
    derived = Class.new(base) { def shift(x) = x + 2 }
    kernels = [base, derived, base, derived].zip([2, 2, 0.25, 3]).map { |type, gain| type.new.with_gain(gain).kernel }

    2.times { assert_equal([[4], [6], [0.5], [9]], kernels.map { _1.call(Int64[1]).to_a }) }
  end

  on_cpu "threads may call a kernel at once, and it may capture many variables" do
    names = Array.new(40) { "größe#{_1}" }
    scope = binding.tap { |own| names.each_with_index { |name, index| own.local_variable_set(name, index) } }
    many = scope.eval(format("Curium.kernel { |x| x + %s }", names.join(" + ")))
    few = Curium.kernel { |x, y| x + y }
    threads = Array.new(4) { |n| Thread.new { Array.new(300) { few.call(many.call(Int64[0]), n)[0] }.uniq } }

    assert_equal [[780], [781], [782], [783]], threads.map(&:value)
  end

  on_each_device "a captured Proc, Symbol, Range, Array or size may change too" do
    rule, mode, range, weights, size = ->(x) { x + 1 }, :plain, 0..1, [1, 2], 2 # rubocop:disable Style/ParallelAssignment
    kernel = Curium.kernel { |x| mode == :plain ? rule.call(x) : range.sum + weights.sum + Array.new(size, x).sum }
    results = [kernel.call(1)]
    [-> { rule = ->(x) { x * 7 } }, -> { mode = :other }, -> { range = 0...4 }, -> { weights << 0.5 }, -> { size = 5 },
     -> { weights = [1] * 40 }].each { results << _1.call.then { kernel.call(1) } }

    assert_equal [2, 7, 6, 11, 11.5, 14.5, 51], results
  end

  on_cpu "a method or a constant that is defined again is read again, as in irb" do
    scope = Module.new
    scope.module_eval("LEVEL = 1; def self.rule(x) = x + 1", __FILE__, __LINE__)
    kernel = scope.module_eval("Curium.kernel { rule(_1) * LEVEL }", __FILE__, __LINE__)
    before = kernel.call(1)
    scope.__send__(:remove_const, :LEVEL)
    scope.singleton_class.remove_method(:rule)
    scope.module_eval("LEVEL = 10; def self.rule(x) = x + 2", __FILE__, __LINE__)

    assert_equal [2, 30], [before, kernel.call(1)]
  end

  on_cpu "it works in irb", signatures: false do
    lines = "require 'curium'\nk = 3\nf = Curium.kernel { |x| x * k }\nk = 4\np f.call([2]).to_a\n"
    output, = Open3.capture2e(RUBY, "-rirb", "-e", "IRB.start", "--", "-f", "--noecho", "--noprompt", stdin_data: lines)

    assert_includes output, "[8]"
  end

  on_each_device "random numbers are even, independent, repeat by seed, and are the CPU's" do
    kernel = Curium.kernel { |_| [rand, rand, rand(6), ::Random.rand(-1.0..1.0)] }
    draw = -> { NArray.srand(3).then { kernel.call(Int8.zeros(200, 200)) } }
    first, second, dice, signed = draw.call
    products = [first * second, first[1.., true] * first[..-2, true]].map(&:mean)

    assert_close [0.5, 1.0 / 12, 0.25, 0.25, 0], [first.mean, first.var, *products, signed.mean], 0.01, floor: 1
    assert_close [40_000 / 6.0] * 6, dice.flatten.bincount.to_a, 0.05
    refute_equal first.to_a, kernel.call(Int8.zeros(200, 200)).first.to_a
    assert_equal first.to_a, Curium.with_device("cpu", &draw).first.to_a
  end

  on_each_device "a failure is raised when the result is read, each time, and names its line" do
    result = Curium.kernel { |a, b| a / b }.call(Int64[1, 2], Int64[1, 0])
    line = __LINE__ - 1

    2.times { assert_error(ZeroDivisionError, /functions_test.rb:#{line}: divided by 0\z/) { result.to_a } }
    assert_equal [2], (Int64[1] + 1).to_a
    looping = Curium.kernel { |n| (1..n).sum { Math.log(2 - _1) } }
    assert_error(Math::DomainError, /log is not defined/) { (looping.call(Int64[3]).evaluate + 1).to_a }
    assert_error(IndexError, /index 3 is outside an Array of 2/) { Curium.kernel { [_1, 1][_1] }.call(3) }
  end

  on_cpu "a loop that never ends can be interrupted", signatures: false do
    out = Int64.zeros(1)
    endless = Curium.kernel { |x| (x += 1 while x > -1) || x }

    assert_raises(Timeout::Error) { Timeout.timeout(0.05) { endless.call(DFloat[1]).to_a } }
    assert_raises(Timeout::Error) { Timeout.timeout(0.05) { Curium.parallel(1) { loop { out[0] += 1 } } } }
    assert_operator out[0], :>, 0
  end

  on_each_device "a profile lists a kernel by its Ruby line", signatures: false do
    out = Int64.zeros(3).evaluate
    profile = Curium.profile do
      (STEPS.call(out + 1) * 2).evaluate
      Curium.parallel(3) { out[_1] = 1 }
    end

    assert_match(/kernel\[\S*functions_test.rb:7\]\(a \+ 1\) \* 2/, profile.to_s)
    assert_match(/parallel\[\S*functions_test.rb:#{__LINE__ - 4}\]/, profile.to_s)
  end
end
