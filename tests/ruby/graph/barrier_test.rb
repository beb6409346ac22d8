# frozen_string_literal: true

require_relative "../test_helper"

class BarrierTest < CuriumTest
  LENGTH = 100_000

  WRITES = {
    "an element" => ->(a) { a[0] = 9 },
    "a slice" => ->(a) { a[true, 1] = [8, 9] },
    "fill" => ->(a) { a.fill(9) },
    "store" => ->(a) { a.store(a.transpose * 5) },
    "seq" => ->(a) { a.seq(9) },
    "inplace" => ->(a) { a.inplace * 9 },
    "a flattened transpose" => ->(a) { a.transpose.flatten[1..2] = 9 },
    "free" => ->(a) { a.free }
  }.freeze

  WRITES.each do |name, write|
    on_each_device "results that were built before #{name} keep the old values" do
      [Int32[[1, 2], [3, 4]], Int32[[0, 1], [2, 3]] + 1].each do |array|
        results = [array + 1, array.dup, array.sum(0), array[true, 1] * 2, array.transpose.flatten - 1]
        write.call(array)

        assert_equal [[[2, 3], [4, 5]], [[1, 2], [3, 4]], [4, 6], [4, 8], [0, 2, 1, 3]], results.map(&:to_a)
      end
    end
  end

  on_each_device "each of many snapshots keeps the values of its moment" do
    array = Int32[0, 0, 0]
    snapshots = Array.new(30) { |step| array.dup.tap { array[step % 3] = step + 1 } }

    assert_equal(Array.new(30) { |step| (0..step).last(3).sum }, snapshots.map(&:sum))
  end

  on_each_device "a write that no result reads copies nothing" do
    array = stored
    front = array[0...100] + 1
    work = growth do
      array[100..] = 0
      (array[100..].inplace + 1) * 2
    end

    assert_equal [0, 0], work.values_at(:copied_bytes, :allocated_bytes)
    assert_equal [100, 2], [front[-1], array[100]]
  end

  on_each_device "a small reader is copied out, rather than the array" do
    array = stored
    front = array[0...100] + 1

    assert_equal 8 * 100, growth { array[0] = -1 }[:copied_bytes]
    assert_equal [1, -1], [front[0], array[0]]
  end

  on_cpu "readers that are garbage cost no large copy, and live ones few collections", signatures: false do
    array = DFloat.ones(1 << 20).evaluate
    copied = growth { 40.times { array[_1] = (array * 2).sum } }[:copied_bytes]

    assert_operator copied, :<=, 4 * array.byte_size
    collections = GC.count
    readers = Array.new(16) { |place| (array + 1).tap { array[place] = 0 } }

    assert_operator GC.count - collections, :<=, 8
    assert_equal 1, readers.last[0]
  end

  on_each_device "a write over the whole array moves it, and copies nothing" do
    array = stored
    old = array + 1

    assert_equal [1, 0], growth { array.fill(7) }.values_at(:launches, :copied_bytes)
    assert_equal [LENGTH, 7], [old[-1], array[-1]]
  end

  on_each_device "many writes beside one pending reader copy the array once" do
    old = nil
    copied = once_compiled do
      array = stored
      old = array + 1
      growth { 50.times { array[_1] = -1 } }[:copied_bytes]
    end

    assert_operator copied, :<=, 8 * LENGTH
    assert_equal 50, old[49]
  end

  on_each_device "a stencil written over its own input copies only the border" do
    u = nil
    work = once_compiled do
      u = DFloat.new(300, 300).seq.evaluate
      growth { u[1..-2, 1..-2] = u[..-3, 1..-2] + u[2.., 1..-2] + u[1..-2, ..-3] + u[1..-2, 2..] }
    end

    assert_equal 8 * ((300**2) - (298**2)), work[:copied_bytes]
    assert_array DFloat, [[0, 1, 2], [300, 4 * 301, 4 * 302], [600, 4 * 601, 4 * 602]], u[0..2, 0..2]
  end

  private

  def stored = DFloat.new(LENGTH).seq.evaluate

  # A call that has to compile starts again, and repeats its copies, so the second run is the one to count.
  def once_compiled(&) = Array.new(2, &).last
end
