# frozen_string_literal: true

require_relative "../support/kernel_test_case"

class KernelMapTest < KernelTestCase
  SIZE = 20_000

  kernel_test "a large array's block runs as a kernel, with Ruby's values" do
    limit = 100
    { Int32 => proc { |x| ((x.to_f + 0.5) / 3.8) + 2.0 }, DFloat => proc { |x| x > limit ? Math.sqrt(x) : x.floor / 3 },
      SFloat => proc { |x| (x * 0.1) + 1e-3 }, UInt8 => proc { |x| x * x / 300 }, HFloat => proc { |x| x / 3 },
      Int64 => proc { |x| (1..x % 7).sum { (_1 << 40) / -3 } },
      DComplex => proc { |z| (z * z) + 0.5 } }.each do |type, block|
      array = type.cast(Int32.new(2, SIZE).seq % 250).transpose
      result = nil

      assert_operator growth { result = array.map(&block) }[:waits], :<=, 1
      assert_operator allocations { array.map(&block) }, :<, 1000
      assert_equal [type, array.shape, in_ruby(array, block).to_binary], [result.class, result.shape, result.to_binary]
    end
  end

  kernel_test "where Ruby raises or needs a big Integer, Ruby runs the block" do
    array = Int64.new(SIZE).seq(-5)

    [proc { (_1 * (2**61)) / (2**60) }, proc { ((_1 << 60) >> 59) + ((_1**7) % 5) }, proc { (_1 * 1e30).to_i % 9 },
     proc { (2**_1.clamp(-1, 1)).to_f }].each { assert_equal in_ruby(array, _1).to_a, array.map(&_1).to_a }
    assert_error(ZeroDivisionError, /\Adivided by 0\z/) { array.map { 1 / _1 } }
    assert_error(Math::DomainError, /out of domain/) { array.map { Math.sqrt(_1) } }
    assert_raises(TypeError) { array.map { _1 > 0 } }
    assert_raises(RangeError) { Int32.cast(array).map { _1 * (2**31) } }
    assert_equal [1, NAN].inspect, DFloat.cast(array).map { 1 if _1 < 0 }[4..5].to_a.map { _1.nan? ? _1 : 1 }.inspect
  end

  kernel_test "Ruby runs the block only for those elements" do
    array = Int64.new(SIZE).seq.reshape(2, SIZE / 2).transpose
    block = proc { _1 == 7 ? (_1 << 70) >> 69 : _1 }

    assert_equal in_ruby(array, block), array.map(&block)
    assert_operator allocations { array.map(&block) }, :<, 1000
    assert_array Int64, [1] * SIZE, Int64.new(SIZE).fill(3).map { (2**-1) * _1 }
  end

  kernel_test "an element that raises ends it, although a later one would loop for ever" do
    block = proc do |n|
      count = 10 / (n - 3)
      count += 1 while count < 9000 && n < 3
      loop { count += 1 } if n == 5
      count
    end

    assert_raises(ZeroDivisionError) { Int64.new(SIZE).seq.map(&block) }
  end

  kernel_test "long loops run as a kernel to their end, beside elements that Ruby runs" do
    lengths = Int64.zeros(SIZE).tap { _1[[1, 4, SIZE - 1]] = [5000, 70_000, 4096] }
    lengths[[0, 2, 9]] = [-1, -2, -3]
    array = lengths.reshape(2, SIZE / 2).transpose
    block = proc { |n| n < 0 || n == 5000 ? ((0..n).count + (n << 70)) >> 69 : (1..n).sum { _1 % 3 } }

    assert_equal in_ruby(array, block), array.map(&block)
    assert_operator allocations { array.map(&block) }, :<, 2000
  end

  kernel_test "a frozen Array is read, and a write to it raises" do
    array = Int32.new(SIZE).seq % 2

    assert_equal [7, 9], array.map { [7, 9].freeze[_1] }[0..1].to_a
    assert_equal [0, 1], array.map { |x| [7, 9].freeze.dup.tap { _1[0] = x }.first }[0..1].to_a
    [proc { |x| [7, 9].freeze.tap { _1[0] = x }.first }, proc { |x| [x, 9].freeze.clone.fill(0).first },
     proc { |x| (x == 0 ? [x, 1] : [x, 2].freeze).sort!.first },
     proc { |x| [x].tap { |list| 2.times { list.fill(1).freeze } }.first }].each do |block|
      assert_raises(FrozenError) { array.map(&block) }
    end
  end

  kernel_test "the last bits of a maths function change no Integer and no comparison" do
    array = Int64.new(SIZE).seq(1)
    [proc { Math.log(_1, 10).floor }, proc { Math.exp(Math.log(_1)) }, proc { (_1**(1.0 / 3)).ceil },
     proc { Math.gamma((_1 % 19) + 1) }, proc { Math.exp(Math.log(_1)) >= _1 ? 1 : 0 },
     proc { (Math.exp(Math.log(_1)) % 1).zero? ? 1 : 0 }, proc { |n| (1..3).sum { Math.exp(Math.log(n)) / 3 }.to_i },
     proc { |n| Array.new(9, 0.0).tap { _1[n % 9] = Math.exp(Math.log(n + 0.5)) }[n % 9].round }].each do |block|
      assert_equal in_ruby(array, block), array.map(&block), block.inspect
    end
  end

  kernel_test "nor do they after a difference has cancelled the first bits" do
    array = Int64.new(SIZE).seq(1)
    [proc { |n| Math.log(n, 3).then { (_1 - _1.round).zero? ? n : 0 } }, proc { (Math.exp(Math.log(_1)) - _1).floor },
     proc { Math.tan(_1 * Math::PI / 180) - 1 >= 0 ? 1 : 0 }, proc { ((Math.cbrt(_1)**3) - _1) * 1e14 > 0.5 ? 1 : 0 },
     proc { |n| (1..2).sum { Math.log(n**_1) * (5 - (3 * _1)) }.positive? ? 1 : 0 }]
      .each { |block| assert_equal in_ruby(array, block), array.map(&block), block.inspect }
  end

  kernel_test "nor after a branch, a loop, a local Array or a steep function" do
    array = Int64.new(SIZE).seq(1)
    noise = ->(n) { Math.exp(Math.log(n)) - n }
    [proc { |n| (n > 2 ? noise.call(n) : 1.0).then { _1 > 1e-13 ? 1 : 0 } },
     proc { (Math.acos(Math.cos(_1 * 1e-7)) * 1e7).floor },
     proc { |n| (0..n % 2).reduce(0.0) { |sum, _| sum + noise.call(n) }.positive? ? 1 : 0 },
     proc { |n| Array.new(9, 0.0).tap { _1[n % 9] = noise.call(n) }[n % 9].positive? ? 1 : 0 },
     proc { (Math.atanh(Math.tanh(_1 / 2048.0)) * 2048).floor }]
      .each { |block| assert_equal in_ruby(array, block), array.map(&block), block.inspect }
  end

  kernel_test "Newton's method, which corrects its errors, is not left to Ruby" do
    array = DFloat.new(SIZE).seq / 4096
    block = proc do |mean|
      (1..50).reduce(mean) do |angle, _|
        step = (angle - (0.5 * Math.sin(angle)) - mean) / (1 - (0.5 * Math.cos(angle)))
        step.abs < 1e-12 ? (break angle) : angle - step
      end
    end
    array.map(&block)

    assert_operator allocations { array.map(&block) }, :<, SIZE / 2
  end

  kernel_test "a tie of exact Floats beside a maths function is not left to Ruby" do
    array = DFloat.new(SIZE).seq
    block = proc { |x| 0.0.step(1.0, 0.25).sum { Math.sin(x * _1) } + x.floor }
    array.map(&block)

    assert_operator allocations { array.map(&block) }, :<, 1000
  end

  kernel_test "it keeps Ruby's own rules for large Integers and for Complexes" do
    large = Int64.new(SIZE).seq(2**53)
    complexes = DComplex.cast(Int32.new(SIZE).seq % 3) * 1e200
    [[large, proc { _1.fdiv(3) }], [large, proc { (Complex(_1 % 9, 1) / Complex(2, 0)).real / 2 * 10 }],
     [complexes, proc { _1**5 }]].each do |array, block|
      assert_equal in_ruby(array, block), array.map(&block), block.inspect
    end
  end

  kernel_test "it heeds what a captured object has defined" do
    array = Int32.zeros(SIZE)
    count = 0
    counter = Hash.new { count += 1 }
    subclassed = Class.new(Array) { def [](_index) = 7 }.new([1])
    extended = [1].tap { |list| def list.first = 8 }
    secretive = Object.new
    range = Class.new(Range) { def sum = 9 }.new(1, 3)

    assert_equal [SIZE, SIZE], [array.map { counter[:next] }.max, count]
    assert_equal [7, 8], [array.map { subclassed[_1] }.max, array.map { extended.first }.max]
    assert_equal 9, array.map { range.sum }.max
    assert_raises(NoMethodError) { array.map { secretive.Float(_1) } }
  end

  test "it heeds a refinement in a method, and a constant that comes to hide another" do
    program = <<~RUBY
      module Even; refine(Float) { def round = super(half: :even) }; end
      module Money; using Even; def self.cents(x) = x.round; end
      RATE = 2
      module Shop; def self.total(array) = array.map { _1 * RATE }.max; end
      array = DFloat.new(#{SIZE}).fill(2.5)
      print [array.map { Money.cents(_1) }.max, Shop.total(array), Shop.const_set(:RATE, 4), Shop.total(array)]
    RUBY

    assert_equal "[2.0, 5.0, 4, 10.0]", output_of(program)
  end

  kernel_test "a block with side effects, or outside the subset, runs in Ruby" do
    array = DFloat.new(SIZE).seq
    count = 0
    seen = DFloat.zeros(1)
    srand(4)
    drawn = array.map { rand }
    srand(4)

    assert_equal Array.new(SIZE) { rand }, drawn.to_a
    assert_equal [SIZE, SIZE], [array.map { count += 1 }.max, count]
    assert_equal [SIZE - 1] * 2, [array.map { seen[0] = _1 }.max, seen[0]]
    assert_equal [7, SIZE - 1], [array.map { _1.to_s.size }.max, array.map(&:abs).max]
    assert_equal(:left, array.map { _1 > 5 ? (break :left) : _1 })
  end

  kernel_test "it writes in place when asked, and reads captured arrays" do
    array = Int32.new(SIZE).seq % 3
    table = Int32[10, 20, 30]
    array.inplace.map { table[_1] }

    assert_equal [10, 20, 30, 10], array[0..3].to_a
  end

  private

  def in_ruby(array, block) = array.map { |element| [block].first.method(:call).call(element) }

  def allocations
    before = GC.stat(:total_allocated_objects)
    yield
    GC.stat(:total_allocated_objects) - before
  end
end
