# frozen_string_literal: true

require_relative "../support/compile_test_case"

class CompiledChecksTest < CompileTestCase
  on_each_device "a bad index raises at the next wait, with its line, and stops later writes", signatures: false do
    table = DFloat.zeros(3).evaluate
    counts = Int32.zeros(2).evaluate
    line = __LINE__ + 3
    function = Curium.compile do |index|
      counts[0] += 1
      table[index] = 1
      counts[1] += 1
      nil
    end
    5.times { function.call(Int32[-1]) }
    function.call(Int32[1_000_000_000])

    message = /checks_test.rb:#{line}: index 1000000000 is out of range for axis 0 of shape \[3\]/

    assert_error(IndexError, message) { Curium.synchronize }
    assert_equal [[0, 0, 1], [6, 5]], [table.to_a, counts.to_a]
    function.call(Int32[0])

    assert_equal [[1, 0, 1], [7, 6]], [table.to_a, counts.to_a]
  end

  on_each_device "bounds that are known at one call are not trusted at the next" do
    index = Int32[0, 1]
    function = Curium.compile { |x| x[index] + 0 }
    3.times { function.call(DFloat[1, 2]).to_a }
    index[1] = 2

    assert_error(IndexError, /index 2 /) { function.call(DFloat[1, 2]).to_a }
    assert_error(IndexError, /out of range/) { Curium.compile { |x, at| x[at] + 0 }.call(DFloat[1], DFloat[NAN]).to_a }
  end

  on_each_device "a zero divisor raises, and its remainder reaches no memory" do
    function = Curium.compile { |x, length| x[Int64[2**40] % Int64.cast(UInt8.cast(length))] + (7 / length) }
    x = DFloat.new(256).seq

    assert_array DFloat, [3], function.call(x, Int32[3])
    assert_error(ZeroDivisionError, /modulo: divided by 0/) { function.call(x, Int32[0]).to_a }
    assert_array DFloat, [3], function.call(x, Int32[3])
  end

  on_each_device "solvers report at the next wait" do
    good = DFloat[[2, 1], [1, 2]]
    { solve: [DFloat.ones(2, 2), /singular/], cholesky: [-good, /positive definite/],
      svdvals: [good * NAN, /NaN/] }.each do |name, (bad, message)|
      function = Curium.compile { |a| Linalg.public_send(name, a, *([a] if name == :solve)) }
      2.times { function.call(good).to_a }
      result = function.call(bad.dup)

      assert_error(LinalgError, message) { result.to_a }
    end
  end

  on_each_device "the error goes to the thread that called, and to one that reads the result" do
    function = Curium.compile { |x, index| x[index] * 2 }
    device = Curium.device
    elsewhere = lambda do |&block|
      Thread.new { Curium.with_device(device, &block) }.tap { _1.report_on_exception = false }.value
    end
    result = function.call(DFloat[1], Int32[5])

    assert_equal([3.0], elsewhere.call { (DFloat[1] * 3).to_a })
    assert_raises(IndexError) { elsewhere.call { (result + 1).sum } }
    assert_raises(IndexError) { Curium.synchronize }
  end

  on_each_device "the result of a replay that failed raises each time that it is read" do
    result = Curium.compile { |x, index| x[index] * 2 }.call(DFloat[1, 2], Int32[9])

    2.times { assert_raises(IndexError) { result.to_a } }
  end
end
