# frozen_string_literal: true

require_relative "../test_helper"

# Indices and divisors are checked at their call, with no wait where their bounds are known.
class ChecksTest < CuriumTest
  KNOWN = {
    "a Ruby list" => -> { [3, -1, 0] },
    "an array from a list" => -> { Int16[3, -1, 0] },
    "seq" => -> { Int32.new(5).seq(9, -2) },
    "a stored seq" => -> { Int32.new(5).seq(9, -2).evaluate },
    "argsort" => -> { DFloat.new(10).rand.argsort.evaluate },
    "sort_index" => -> { DFloat.new(2, 5).rand.sort_index(axis: 1).flatten },
    "argmax" => -> { DFloat.new(4, 10).rand.argmax(axis: 1) },
    "a permutation's slice" => -> { Curium::Random::Generator.new(seed: 1).permutation(10)[2..5] },
    "random integers" => -> { Int32.new(20).rand(10) },
    "a remainder" => -> { Int64.cast(DFloat.new(20).rand(-1e6, 1e6)) % 10 },
    "clip" => -> { Int64.cast(DFloat.new(20).rand(-99, 99)).clip(0, 9) },
    "a concatenation" => -> { Int32[1, 2].concatenate(Int32.new(3).seq) }
  }.freeze
  CLEAR = ElementwiseKernel.new("", "T y", "y = 0")

  KNOWN.each do |name, make|
    on_each_device "indices from #{name} need no wait" do
      table = DFloat.new(10).seq(0, 2).evaluate
      indices = taken = nil

      assert_equal(0, waits { taken = table[indices = make.call].dup.evaluate })
      assert_equal indices.to_a.map { 2.0 * (_1 % 10) }, taken.to_a
    end
  end

  on_each_device "other indices are looked at once, until they are written to" do
    table = DFloat.new(10).seq
    [unknown([1, 2, 3]), DFloat[1, 2.5, 3]].each do |indices|
      assert_equal [1, 0], Array.new(2) { waits { table[indices] } }
      indices[1] = 10

      assert_error(IndexError, "index 10 is out of range") { table[indices] }
    end
  end

  on_each_device "the batches of a table of labels take two looks in all" do
    table = DFloat.new(10).seq
    labels = unknown(Array.new(60) { _1 % 10 })

    assert_equal(2, waits { 10.times { table[labels[(6 * _1)...(6 * (_1 + 1))]] } })
  end

  on_each_device "a part may be in range where the whole is not" do
    table = DFloat.new(4).seq
    pairs = unknown([[1, 500], [3, -500], [2, 0]])

    assert_equal [[1, 3, 2], [2, 3, 1], [1, 3, 2]], [true, :reverse, true].map { table[pairs[_1, 0]].to_a }
    assert_equal(0, waits { table[pairs[true, 0]] })
    assert_raises(IndexError) { table[pairs[true, 1]] }
  end

  on_each_device "every kind of write ends what was known" do
    writes = [->(a) { a[0] = 0 }, ->(a) { a.inplace - 1 }, ->(a) { a[[0]] = Int32[0] },
              ->(a) { a.scatter_add([0, 0], Int32[1, -2]) }, ->(a) { a.store(DFloat[0.5, 1]) },
              ->(a) { a.scatter_min([0, 0], 0) }, ->(a) { a.copy_from(Int32[0, 1].pin) }]
    writes << ->(a) { CLEAR.call(a) } if Curium.device.to_s != "cpu"
    writes.product([-> { Int32[1, 2] }, -> { unknown([1, 2]) }]) do |write, make|
      divisors = make.call
      6 / divisors
      write.call(divisors)

      assert_raises(ZeroDivisionError) { 6 / divisors }
    end
  end

  on_cpu "nothing is remembered of memory that other code may write to" do
    indices = Int32[1, 2]
    pointer = indices.data_pointer
    DFloat.zeros(3)[indices]
    pointer.write_int32(3)

    assert_raises(IndexError) { DFloat.zeros(3)[indices] }
  end

  on_each_device "divisors need no wait where they are known, and one otherwise" do
    dividends = Int32[7, 8, 9]
    known = [Int32[-1, 2, -3], Int32.new(3).seq(1), (Int32.cast(DFloat[1, 0, 1].gt(0)) + 1), Int32.ones(3).evaluate]

    assert_equal(0, waits { known.each { dividends % _1 } })
    divisors = unknown([-1, 2, -3])

    assert_equal [1, 0], Array.new(2) { waits { dividends / divisors } }
  end

  on_cpu "bounds never hide a zero or an index out of range", signatures: false do
    random = Random.new(7)
    steps = [*%i[+ - * / % & >>].map { |name| ->(a, b) { a.public_send(name, b) } }, ->(a, _) { -a },
             ->(a, _) { a.abs }, ->(a, _) { a**2 }, ->(a, _) { a.sign }, ->(a, b) { a.class.maximum(a, b) },
             ->(a, b) { a.class.minimum(a, b) }, ->(a, b) { Curium.where(a > b, a, b * 2) },
             ->(a, _) { a.sum(keepdims: true) + (a * 0) }, ->(a, _) { Int8.cast(a) }]
    3000.times do
      type = INTEGERS.sample(random:)
      edges = [0, 1, 2, 3, 5, 16, 63, 64, type::MAX, type::MIN, *([-1, -2, -5] if type::MIN < 0)]
      operand = -> { type.cast(edges.sample(2, random:)) }
      chosen = Array.new(2) { steps.sample(random:) }
      result = chosen.reduce(operand.call) { |value, step| step.call(value, operand.call) }
      values = result.to_a

      assert_equal values.include?(0), raises?(ZeroDivisionError) { 1 / result }, values
      assert_equal values.any? { !_1.between?(-6, 5) }, raises?(IndexError) { Bit.zeros(6)[result] }, values
    rescue ZeroDivisionError
      next # in a step
    end
  end

  on_each_device "a profile lists each wait under its line", signatures: false do
    indices = unknown([1, 2])
    line = __LINE__ + 1
    waits = Curium.profile { DFloat.zeros(3)[indices] }.to_h[:waits]

    assert_includes waits.inspect, "#{File.basename(__FILE__)}:#{line}"
  end

  private

  def unknown(values) = Int32.cast(DFloat.cast(values)).evaluate
  def waits(&) = growth(&)[:waits]

  def raises?(error)
    yield
    false
  rescue error
    true
  end
end
