# frozen_string_literal: true

require_relative "../support/kernel_test_case"

class ParallelTest < KernelTestCase
  on_each_device "it runs the block at each index, in one launch" do
    a = DFloat.new(70, 33).seq.evaluate
    out = DFloat.zeros(70, 33).evaluate

    assert_equal 1, growth { assert_nil(Curium.parallel(70, 33) { |i, j| out[i, j] = a[i, j] - a[i, 0] }) }[:launches]
    assert_equal (a - a[true, 0..0]).to_a, out.to_a
    Curium.parallel(out.shape) { |i, j| out[(i * out.shape[1]) + j] = a[-1 - i, -1] + a.size + a.ndim }

    assert_equal (a.reverse(0)[true, 32..32] + DFloat.zeros(33) + 2312).to_a, out.to_a
    assert_equal 0, growth { Curium.parallel(0, 5) { |i, j| out[i, j] = 0 } }[:launches]
  end

  on_each_device "it reads and writes every type" do
    TYPES.each do |type|
      from = type.cast([1, 0, 1])
      to = type.new(3)
      Curium.parallel(3) { to[_1] = from[2 - _1] * from[0] }

      assert_array type, from.to_a, to
    end
  end

  on_each_device "it writes through views of any layout" do
    views = [->(a) { a.transpose }, ->(a) { a[(3..0).step(-1), (1..).step(2)] }, ->(a) { a[[3, 0], 1..2] }]
    views.each do |view_of|
      whole, expected = Array.new(2) { Int32.new(4, 5).seq }
      view = view_of[whole]
      Curium.parallel(*view.shape) { |i, j| view[i, j] += (100 * i) + (1000 * j) }
      rows, columns = view.shape
      view_of[expected].inplace + Int32.new(rows, 1).seq(0, 100) + Int32.new(columns).seq(0, 1000)

      assert_equal expected.to_a, whole.to_a
    end
  end

  on_each_device "earlier results keep their values, and later checks see the new ones" do
    a = Int64[0, 1, 2].evaluate
    doubled = a * 2
    picked = Curium.kernel { a[_1] }.call(Int64[2])
    DFloat[5, 6, 7][a].to_a
    Curium.parallel(3) { a[_1] += 10 }

    assert_equal [[0, 2, 4], [2], [10, 11, 12], 10], [doubled.to_a, picked.to_a, a.to_a, a[0]]
    assert_raises(IndexError) { DFloat[5, 6, 7][a] }
  end

  on_each_device "atomics lose no update, and give what was there" do
    [Int32, Int64, UInt32, UInt64, SFloat, DFloat].each do |type|
      cells = type[[0, 999_999], [0, 7]]
      tickets = Int32.zeros(100_000)
      winners = Int32.zeros(1)
      Curium.parallel(100_000) do |i|
        tickets[cells.atomic_add(0, 0, 1)] = 1
        cells.atomic_min(0, 1, i + 3)
        cells.atomic_max(1, 0, i)
        winners.atomic_add(0, 1) if cells.atomic_compare_exchange(1, 1, 7, 8) == 7
      end

      assert_equal [[[100_000, 3], [99_999, 8]], 100_000, 1], [cells.to_a, tickets.sum, winners[0]]
    end
  end

  on_each_device "a write to a view that repeats an element is refused, and changes nothing", signatures: false do
    counts = Int32.zeros(3)
    count = ->(view) { Curium.parallel(2) { view.atomic_add(_1, 1) } }
    compiled = Curium.compile { |bins| count.call(counts[bins]) }

    assert_error(ArgumentError, /repeats an element/) { count.call(counts[[2, 0, 2]]) }
    count.call(counts[[2, 0]])

    assert_equal [1, 0, 1], counts.to_a
    compiled.call(Int32[1, 0])
    assert_error(ArgumentError, /repeats an element/) { compiled.call(Int32[1, 1]).then { Curium.synchronize } }
    assert_equal [2, 1, 1], counts.to_a
  end

  on_each_device "an index view that shares a written element with another array is refused", signatures: false do
    counts = Int32.zeros(4)
    both = ->(left, right) { Curium.parallel(100) { left.atomic_add(1, 1) + right.atomic_add(0, 1) } }

    [counts[[1, 2]], counts[1..], counts].each do |other|
      assert_error(ArgumentError, /through an index array and in another way/) { both.call(counts[[0, 1]], other) }
    end
    both.call(counts[[0, 1]], counts[[3, 2]])
    counts[[2, 0]].then { both.call(_1, _1) }

    assert_equal [100, 100, 100, 100], counts.to_a
  end

  on_each_device "a bad index touches no memory, and raises with the index and the line" do
    whole = Int32.zeros(3, 8)
    inner = whole[1..1, 2..5]
    [4, -5, 2**40, -(2**63)].each do |bad|
      assert_error(IndexError, /parallel_test.rb:#{__LINE__ + 1}: index #{bad} is outside axis 1 of `inner`\z/) do
        Curium.parallel(5) { inner[0, _1 == 4 ? bad : _1] = 1 }
        Curium.synchronize
      end
    end

    assert_equal [4, 4], [whole.sum, inner.sum]
    empty = DFloat.zeros(0)
    assert_error(IndexError, /index 0 /) { Curium.parallel(1) { whole[0, 0] = empty[0] } || whole.to_a }
    assert_error(IndexError, /index 24 /) { Curium.parallel(1) { whole[24] = 1 } || whole.to_a }
  end

  on_each_device "it refuses what may not be written, and a bad shape" do
    frozen = DFloat[1].freeze
    spread = DFloat[1].broadcast_to(3)

    assert_raises(FrozenError) { Curium.parallel(1) { frozen[0] = 2 } }
    assert_raises(FrozenError) { Curium.parallel(1) { spread[0] = 2 } }
    assert_error(ArgumentError, /-1/) { Curium.parallel(-1) { nil } }
    assert_error(ArgumentError, /takes 1 arguments, not 2/) { Curium.parallel(2, 2) { |i| i } }
    assert_error(ArgumentError, /needs a block/) { Curium.parallel(2) }
    assert_equal [1], frozen.to_a
  end

  on_gpu "its arrays must be on one device" do
    here = DFloat[1]
    there = here.to("cpu")

    assert_raises(DeviceError) { Curium.parallel(1) { here[0] = there[0] } }
  end
end
