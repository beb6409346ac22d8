# frozen_string_literal: true

require_relative "../support/compile_test_case"

class CompiledCallsTest < CompileTestCase
  Batch = Struct.new(:rows, :weight)

  on_each_device "later calls replay, and only calls 2, 4, 8 and so on run the block" do
    runs = []
    function = Curium.compile { |x| (runs << :run) && (x * 2) }
    traced = []
    grown = growth do
      (1..20).each do |call|
        count = runs.size

        assert_array DFloat, [2 * call], function.call(DFloat[call])
        traced << call if runs.size > count
      end
    end

    assert_equal [1, 2, 4, 8, 16], traced
    assert_equal [1, 19], grown.values_at(:recordings, :replays)
  end

  on_cpu "after call 1,024, every 1,024th runs the block", signatures: false do
    runs = []
    function = Curium.compile { |x| (runs << :run) && (x + 1) }
    x = DFloat[1]
    3072.times { function.call(x) }

    assert_equal 13, runs.size
  end

  on_each_device "a result is never overwritten by a later call" do
    function = Curium.compile { |x| x.dot(x).dot(x).dot(x).dot(x) + 1 }
    results = Array.new(CALLS) { function.call(DFloat[[_1]]) }

    assert_equal Array.new(CALLS) { [[(_1**5) + 1]] }, results.map(&:to_a)
  end

  on_each_device "arguments and results may be in Arrays, Hashes, Structs and keywords" do
    arguments = lambda do |n|
      [{ w: sample(n, 3), more: [sample(n + 9, 3), n + 0.5] }, Batch.new(sample(n + 20, 3), 0.25 * n)]
    end
    assert_replays(arguments) do |tree, batch|
      { sum: (tree[:w] * tree[:more].last).sum, both: Batch.new(tree[:more].first * batch.weight, [nil, :a, "b", 3]) }
    end
    function = Curium.compile { |x, scale:, name: :none| [x * scale, name] }

    results = [function.call(DFloat[1], scale: 3.0), function[DFloat[1], scale: 4.0, name: :four]]

    assert_equal([[[3.0], :none], [[4.0], :four]], results.map { [_1.first.to_a, _1.last] })
  end

  on_each_device "types, shapes, layouts and values other than Floats have recordings of their own" do
    function = Curium.compile { |x, n| (x * n).sum(axis: 0) }
    table = DFloat.new(4, 4).seq
    calls = [[table, 2], [table, 3], [table.transpose, 2], [table[0..1, true], 2], [SFloat.cast(table), 2],
             [table, 0.5], [table, 1.5]]
    grown = growth { (calls * 2).each { |x, n| assert_equal (x * n).sum(axis: 0).to_a, function.call(x, n).to_a } }

    assert_equal 6, grown[:recordings]
  end

  on_each_device "one recording serves every batch of a table, sliced or picked" do
    table = sample(1, 40, 8).evaluate
    picked = ->(n) { [table[Int32[n, 30 - n, 7], true]] }
    grown = growth do
      assert_replays(->(n) { [table[(4 * n)...((4 * n) + 4), true]] }) do |rows|
        [rows.dot(rows.transpose), rows[1, true], rows[[2, 0], 1]]
      end
      assert_replays(picked) { |rows| [rows.dot(rows.transpose), rows[1, true]] }
    end

    assert_equal 2, grown[:recordings]
  end

  on_each_device "arguments that share elements are recorded apart from those that do not" do
    function = Curium.compile { |a, b| (a.inplace + 1) && (b * 2) }
    2.times do
      x = DFloat[1, 2, 3, 4, 5, 6]

      assert_array DFloat, [4, 6, 8], function.call(x[0..2], x[0..2])
      assert_array DFloat, [8, 10, 8], function.call(x[0..2], x[1..3])
      assert_array DFloat, [2, 2, 2], function.call(x[0..2], DFloat.ones(3))
      assert_array DFloat, [4, 5, 6, 4, 5, 6], x
    end
  end

  on_each_device "an argument may be an array that the block captures" do
    total = DFloat.zeros(3)
    function = Curium.compile { |x| (total.inplace + 1) && (x * 1) }

    assert_equal([[5] * 3, [2] * 3, [6] * 3, [4] * 3],
                 [DFloat[5, 5, 5], total, DFloat[6, 6, 6], total].map { function.call(_1).to_a })
    assert_error(RecordingError, /part of an array that the block also captures/) { function.call(total[2..]) }
  end

  on_each_device "a replay sees writes to captured arrays, and pending results keep their values" do
    weights = DFloat[1, 2]
    function = Curium.compile { |x| weights.store((weights * x).cumsum.sort.cumsum) }
    CALLS.times do |call|
      weights[0] = call
      before = weights + 0
      old = weights.to_a

      assert_same weights, function.call(DFloat[1, 1])
      assert_array DFloat, [call, (2 * call) + old.last], weights
      assert_array DFloat, old, before
    end
  end

  on_each_device "a view that is returned still writes through" do
    function = Curium.compile { |x| (x * 2).then { [_1, _1[1..], x[1..]] } }
    x = DFloat[1, 2]
    whole, part, of_argument = function.call(x)
    part.fill(0)
    of_argument.fill(7)

    assert_equal [[2, 0], [1, 7]], [whole.to_a, x.to_a]
  end

  on_each_device "unallocated and freed arrays fare as they do uncompiled" do
    out = DFloat.new(2)
    function = Curium.compile { |x| out.store(x + 1) && nil }
    3.times do |call|
      function.call(DFloat[call, 0])

      assert_array DFloat, [call + 1, 1], out
      out.free
    end
    assert_error(UnallocatedError, /unallocated/) { function.call(DFloat.new(2)) }
    assert_error(UnallocatedError, /freed/) { function.call(DFloat[1, 2].free) }
  end

  on_each_device "a frozen array is not written to, and a block that raises writes nothing" do
    function = Curium.compile { |x, fails| x.fill(0) && fails && raise(IOError) }
    x = DFloat[1]

    assert_raises(IOError) { function.call(x, true) }
    assert_array DFloat, [1], x
    function.call(x, false)
    assert_raises(FrozenError) { function.call(DFloat[1].freeze, false) }
  end

  on_each_device "compiled functions nest" do
    bias = DFloat[1, 2]
    inner = Curium.compile { |x, scale| (x * scale) + bias }
    assert_replays(->(n) { [DFloat[n, 1], n * 0.5] }) { |x, scale| inner.call(inner.call(x, scale), x.sum) }
  end

  on_each_device "a scope frees results, and no part of a recording" do
    function = Curium.compile do |x|
      numbers = []
      Curium.scope { (numbers << (x.min + 2)) && nil }
      Curium.scope { ((x + DFloat[1, 2]) * numbers.first).cumsum }
    end
    results = Array.new(CALLS) do |call|
      result = nil
      Curium.scope do
        assert_array(DFloat, [(2 * call) + 2, (2 * call) + 6], result = function.call(DFloat[call, 0]))
        nil
      end
      result
    end

    results.each { |result| assert_raises(UnallocatedError) { result.to_a } }
  end

  on_cpu "the recordings of one function are bounded" do
    function = Curium.compile { |x| x + 1 }
    lengths = (1..(CompiledFunction.const_get(:CAPACITY) + 1)).each { function.call(DFloat.zeros(_1)) }

    assert_equal([0, 1], [lengths.last, 1].map { |length| growth { function.call(DFloat.zeros(length)) }[:recordings] })
  end

  on_cpu "bad uses are named" do
    nested = [].tap { _1 << _1 }

    assert_error(ArgumentError, /needs a block/) { Curium.compile }
    assert_error(ArgumentError, /nested/) { Curium.compile { 1 }.call(nested) }
    assert_equal [[2.0], [4.0]], [DFloat[1], DFloat[2]].map(&Curium.compile { _1 * 2 }).map(&:to_a)
    assert_match(/calls_test.rb:#{__LINE__}/, Curium.compile { 1 }.inspect)
  end
end
