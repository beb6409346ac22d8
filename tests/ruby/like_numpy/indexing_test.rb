# frozen_string_literal: true

require "set"
require_relative "../support/numpy_test_case"

class IndexingAsInNumPyTest < NumPyTestCase
  WINDOWS = "np.lib.stride_tricks.sliding_window_view"

  on_each_device "take", signatures: false do
    each_sample(TYPES) do |a|
      [[[[2, -1], [0, 2]], 1], [[1], 0], [-1, 2], [[[5], [-24]], nil], [[], -1]].each do |i, axis|
        assert_as_numpy "a.take(np.array(i, int), axis)", a.take(i, axis:), a:, i:, axis:
      end
    end
  end

  on_each_device "take gives a copy or a number, and takes any type of index" do
    a = Int32[[1, 2], [3, 4]]
    a.take([0], axis: 0).fill(9)
    assert_equal [4, 2], [a.take(3), a[0, true].take(-1, axis: 0)]
    spread_of(INTEGERS).each { assert_array Int32, [[3, 4], [1, 2]], a.take(_1[0, 1].reverse, axis: 0) }
    assert_equal [0, 2], DFloat.zeros(0, 3).take([2, 2], axis: 1).shape
  end

  on_each_device "take_along_axis and put_along_axis", signatures: false do
    cases = [[[2, 5, 4], 1], [[1, 3, 2], -1], [[3, 1, 1], 0], [[2, 3, 0], 2], [[7], nil]]
    each_sample([Bit, Int8, HFloat, DFloat, SComplex]) do |a|
      cases.each do |shape, axis|
        i = numbers(Int32, *shape) % 2
        taken = a.take_along_axis(i, axis:)
        assert_as_numpy "np.take_along_axis(a, i, axis)", taken, a:, i:, axis: axis
        v = numbers(a.class, *taken.shape, seed: 5)
        before = a.dup
        assert_as_numpy "[np.put_along_axis(a, i, v, axis), a][1]", a.put_along_axis(i, v, axis:),
                        a: before, i:, v:, axis:
      end
    end
  end

  on_each_device "the positions from argsort and topk need no check" do
    a = numbers(SFloat, 3, 5)
    assert_equal 0, growth { a.take_along_axis(a.argsort(axis: 0), axis: 0).evaluate }[:waits]
    assert_equal a.topk(2).first, a.take_along_axis(a.topk(2).last)
    assert_array Int32, [[0, 7], [7, 0]], Int32.zeros(2, 2).put_along_axis([[1], [0]], 7)
  end

  on_each_device "sliding_window", signatures: false do
    each_sample(TYPES) do |a|
      [[2, 1], [4, -1], [1, 0], [0, 1]].each do |n, axis|
        assert_as_numpy "#{WINDOWS}(a, n, axis)", a.sliding_window(n, axis:), a:, n:, axis:
      end
      assert_as_numpy "#{WINDOWS}(#{WINDOWS}(a, 2, 2)[:, :, ::2], 2, 1)[1, ::-1]",
                      a.sliding_window(2, step: 2).sliding_window(2, axis: 1)[1, :reverse, false], a:
    end
  end

  on_each_device "a sliding window is a frozen view, which sees later writes" do
    a = Int32[1, 2, 3, 4]
    windows = a.sliding_window(2)
    sums = windows.sum(axis: 1)
    a[1..] = windows.max(axis: 1) + windows[true, 0]
    assert_equal [[3, 5, 7], [[1, 3], [3, 5], [5, 7]]], [sums.to_a, windows.to_a]
    assert_raises(FrozenError) { windows[0, true].fill(0) }
    assert_array Int32, [[1, 3]], a.sliding_window(2, step: 2**62)
  end

  on_each_device "windows of a large join are reduced with no copy of them", signatures: false do
    a = numbers(DFloat, 70_000)
    [a.pad(4, mode: :reflect), a.pad(4), a.roll(3)].each do |joined|
      means = nil
      counters = growth { means = joined.sliding_window(9).mean(axis: 1).evaluate }
      assert_operator counters[:allocated_bytes], :<, 3 * a.byte_size
      assert_as_numpy "#{WINDOWS}(a, 9).mean(1)[::97]", means[(0..).step(97)], a: joined
    end
  end

  on_each_device "parts of a sliding window are read in place, also as a compiled function's argument" do
    windows = DFloat.new(2**20).seq.evaluate.sliding_window(2**19)
    corner = Curium.compile { |all| all[-2.., -2..].sum }
    counters = growth do
      assert_equal [8, 14, 18], [windows[5, 3], windows[7, 7], windows[9, 9]]
      assert_array DFloat, [[9, 10], [2, 3]], windows[[9, 2], true][true, 0..1]
      assert_equal [4 * ((2**20) - 2)] * 4, Array.new(4) { corner.call(windows) }
    end
    assert_operator counters[:allocated_bytes], :<, 2**20
  end

  on_each_device "windows with as many elements as their array say nothing of the rest of it" do
    indices = Int32[0, 1, 0, 1, 99, 99].cumsum.evaluate
    DFloat.zeros(3).take(indices[0..3].sliding_window(2))
    assert_raises(IndexError) { DFloat.zeros(3).take(indices) }
  end

  on_each_device "stack and meshgrid" do
    [[2, 3], [], [0, 2]].each do |shape|
      a = layouts_of(numbers(Int16, *shape)).last
      b = numbers(SFloat, *shape)
      (-shape.size - 1..shape.size).each do |axis|
        assert_as_numpy "np.stack([a, b], axis)", NArray.stack([a, b], axis:), a:, b:, axis:
      end
    end
    assert_array Int8, [[1, 3], [2, 4]], Int8.stack([[1, 2], 3..4], axis: 1)
    vectors = { x: Int8[1, 2, 3].reverse, y: DFloat[[0.5], [2]], z: Bit.zeros(0) }
    %i[xy ij].product([1, 2, 3]) do |indexing, count|
      assert_as_numpy "np.meshgrid(*[x, y, z][:#{count}], indexing='#{indexing}')",
                      Curium.meshgrid(*vectors.values.first(count), indexing:), **vectors
    end
    assert_equal [Int32, DFloat], Curium.meshgrid(1..3, [0.5]).map(&:class)
  end

  on_each_device "argwhere and unravel_index" do
    each_sample([Bit, UInt8, SFloat, DComplex]) { |a| assert_as_numpy "np.argwhere(a)", a.argwhere, a: }
    [DFloat.zeros(0, 2), DFloat.zeros(2), DFloat.cast(1), DFloat[NAN, 0]].each do |a|
      assert_as_numpy "np.argwhere(a)", a.argwhere, a:
    end
    [UInt8[[23, 0], [7, 12]].transpose, 17, Int64.zeros(0)].product([[2, 3, 4], [24], [2**20, 1, 2**20]]) do |i, shape|
      assert_as_numpy "np.unravel_index(i, shape)", Curium.unravel_index(i, shape), i:, shape:
    end
  end

  on_each_device "isin, among few candidates and many", signatures: false do
    each_sample([Bit, *REALS]) do |a|
      [0, 3, 40].each do |count|
        b = numbers(a.class, count, seed: 3).then { _1.is_a?(Bit) ? _1 : _1 * 2 }
        assert_as_numpy "np.isin(a, b)", a.isin(b), a:, b:
      end
    end
  end

  on_each_device "isin goes by value" do
    [[], Array(500..520)].each do |others|
      assert_array Bit, [0, 1, 1, 1], SFloat[NAN, 0.1, 0, INFINITY].isin([NAN, 0.1, -0.0, INFINITY, *others])
      assert_array Bit, [0, 1, 0], UInt8[44, 2, 255].isin([300, 2, -1, *others])
      assert_array Bit, [0, 1], Int64[(2**53) + 1, 3].isin(DFloat[2**53, 3, 3.5, *others])
    end
    assert_equal [[0, 1, 1], [0, 1, 0], [1, 0, 0], [0, 0, 0]], [2..5, 2, Set[1], []].map { Int8[1, 2, 3].isin(_1).to_a }
    assert_array Bit, [1, 0], Int64[(2**60) + 1, 2**60].isin([(2**60) + 1, 0.5, NAN])
    assert_array Bit, [0, 1, 1], UInt64[UInt64::MAX, 2**63, 1].isin([-1, 1.0, 2**63, 2**70])
    assert_equal [0, 2], DFloat.zeros(0, 2).isin(0..20).shape
    assert_equal [[0, 1, 1], [1, 1, 0], [0, 0, 1], [0, 0, 0]],
                 [1..(10**30), -(10**12)...255, 2.., 5..4].map { UInt8[0, 1, 255].isin(_1).to_a }
    assert_equal [[0, 1], [1, 0], [0, 0]], [1..INFINITY, ...1, 0..-INFINITY].map { Bit[0, 1].isin(_1).to_a }
    assert_error(RangeError, /must come to an end/) { Int32[1].isin((1..).step(2)) }
    assert_array Bit, [1, 0, 0, 0, 0], SFloat[3, 3.5, -1, NAN, INFINITY].isin(0..)
    assert_array Bit, [0, 1], SFloat[2**24, (2**24) + 2].isin(((2**24) + 1)..(2**30))
    assert_array Bit, [0, 1], Int64[2**60, (2**60) + 1].isin(((2**60) + 1)..(2**61))
  end

  on_each_device "lexsort" do
    each_sample([Bit, Int8, HFloat]) do |b|
      a = numbers(DFloat, *b.shape, seed: 2)
      c = numbers(UInt8, *b.shape, seed: 3) % 2
      [0, -1].each { assert_as_numpy "np.lexsort([a, b, c], #{_1})", Curium.lexsort([a, b, c], axis: _1), a:, b:, c: }
    end
    keys = DFloat[[3, 2, 1, 0, 5], [NAN, 0, -0.0, NAN, -1]]
    assert_as_numpy "np.lexsort(keys)", Curium.lexsort(keys), keys: keys
    assert_equal [0], Curium.lexsort([DFloat.zeros(0)]).shape
  end

  on_each_device "descending sorts are stable", signatures: false do
    each_sample(REALS) do |a|
      [0, -1].each do |axis|
        assert_as_numpy "np.flip(np.sort(a, axis), axis)", a.sort(axis:, descending: true), a:, axis: axis
        assert_as_numpy "np.argsort(-a.astype(float), axis, 'stable')", a.argsort(axis:, descending: true), a:, axis:
      end
    end
  end

  on_each_device "descending sorts keep NaN last, and the extremes of a type" do
    assert_array SFloat, [INFINITY, 1, -2, NAN], SFloat[1, NAN, INFINITY, -2].sort(descending: true)
    assert_array Int8, [[127, 0], [-1, -128]], Int8[[-128, 0], [127, -1]].tap { _1.inplace.sort(descending: true) }
    assert_array Int32, [1, 0, 2], UInt64[[1, (2**64) - 1, 0]].argsort(nil, descending: true)
  end

  on_each_device "partition and cummin" do
    each_sample([UInt8, SFloat]) do |a|
      assert_as_numpy "np.partition(a, [1, -1])[..., [1, -1]]", a.partition([1, -1]).take([1, -1], axis: -1), a: a
      assert_as_numpy "np.sort(np.partition(a, 5, None)[:5])", a.partition(5, axis: nil)[0...5].sort, a: a
      assert_equal a.partition(1, axis: 1), a.take_along_axis(a.argpartition(1, axis: 1), axis: 1)
    end
    each_sample(REALS) { |a| assert_as_numpy "np.minimum.accumulate(a, 1)", a.cummin(axis: 1), a: }
    a = DFloat[NAN, 2, NAN, 1, 3]
    assert_as_numpy "[np.fmin.accumulate(a), np.minimum.accumulate(a[1:])]", [a.cummin, a[1..].cummin(nan: true)], a:
  end

  on_cpu "bad arguments are named", signatures: false do
    a = Int32[[1, 2, 3], [4, 5, 6]]
    [[IndexError, /index 3 .*axis 1 of shape \[2,3\]/, -> { a.take([0, 3], axis: 1) }],
     [IndexError, /index -3 .*axis 0/, -> { a.put_along_axis([[0, 0, -3]], 9, axis: 0) }],
     [TypeError, /take: the indices must be integers, not Bit/, -> { a.take(a > 1) }],
     [TypeError, /not DFloat/, -> { a.take_along_axis([[0.5]]) }],
     [NArray::DimensionError, /take: axis 2/, -> { a.take(0, axis: 2) }],
     [NArray::ShapeError, /\[2\] need as many axes/, -> { a.take_along_axis([0, 1]) }],
     [NArray::ShapeError, /take_along_axis: .*2 != 3/, -> { a.take_along_axis([[0], [0], [0]]) }],
     [NArray::ShapeError, /\[3\] does not broadcast/, -> { a.put_along_axis([[0, 1]], [7, 8, 9]) }],
     [ArgumentError, /length of 4 does not fit axis 1/, -> { a.sliding_window(4) }],
     [ArgumentError, /step must be 1 or more/, -> { a.sliding_window(1, step: 0) }],
     [NArray::ShapeError, /stack: shapes \[2,3\] and \[3,2\]/, -> { NArray.stack([a, a.transpose]) }],
     [ArgumentError, /at least one/, -> { NArray.stack([]) }],
     [ArgumentError, /not :xy or :ij/, -> { Curium.meshgrid(a, indexing: :yx) }],
     [IndexError, /6 elements of shape \[2,3\]/, -> { Curium.unravel_index(a, [2, 3]) }],
     [IndexError, /negative/, -> { Curium.unravel_index(-1, [2, 3]) }],
     [TypeError, /isin is not defined for DComplex/, -> { a.isin(DComplex[1]) }],
     [NArray::ShapeError, /lexsort: keys of shapes/, -> { Curium.lexsort([a, [1]]) }],
     [IndexError, /partition: rank 3/, -> { a.partition(3) }]].each do |error, message, call|
      assert_error(error, message, &call)
    end
    assert_array Int32, [[1, 2, 3], [4, 5, 6]], a
  end
end
