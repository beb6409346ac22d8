# frozen_string_literal: true

require "set"
require_relative "../test_helper"

class ScopeTest < CuriumTest
  on_each_device "free releases the memory at once, and a whole write allocates it again" do
    array = DFloat.ones(100_000).evaluate

    assert_operator growth { array.free.free }[:live_bytes], :<=, -800_000
    assert_freed array, array[0..1]
    assert_raises(UnallocatedError) { array[0] = 1 }
    assert_equal 200_000, array.fill(2).sum
  end

  on_each_device "free on a view does nothing" do
    array = Int32[1, 2]
    array[0..].free

    assert_array Int32, [1, 2], array
  end

  on_each_device "a scope frees what was made in it, and nothing older" do
    older = Int32[1, 2]
    made = nil
    result = Curium.scope do
      made = [Int32[3], older + 1, older.dup, Int32.zeros(2), older.sum(keepdims: true), older.cast_to(SFloat)]
      older[0..].inplace + 1
      :done
    end

    assert_equal :done, result
    assert_freed(*made)
    assert_array Int32, [2, 3], older
  end

  on_each_device "a scope spares what is kept, and what its value reaches through Arrays, Hashes and views" do
    kept = nil
    result = Curium.scope do
      kept = Int32[1, 2][1..].keep
      [Int32[3], { Int32[4] => [Int32[5, 6][1..]] }].tap { _1 << _1 }
    end

    assert_equal [[2], [3], [4], [6]], [kept, result[0], *result[1].flatten(2)].map(&:to_a)
  end

  on_each_device "a pending result outlives the operands that its scope freed" do
    assert_array Int32, [4, 6], (Curium.scope { (Int32[1, 2] + 1) * 2 })
  end

  on_each_device "an older array that is first written in a scope stays" do
    older = Int32.new(2)
    Curium.scope { older.store(Int32[1, 2] + 1) && nil }

    assert_array Int32, [2, 3], older
  end

  on_each_device "what an inner scope spares belongs to the outer one" do
    inner = kept = nil
    Curium.scope do
      inner = Curium.scope { (kept = Int32[1].keep) + 1 }

      assert_array Int32, [2], inner
    end

    assert_freed inner
    assert_array Int32, [1], kept
  end

  on_each_device "an exception spares only what it refers to" do
    made = []
    error = assert_raises(KeyError) { Curium.scope { (made << Int32[1]) && raise(KeyError.new(key: Int32[2])) } }

    assert_freed(*made)
    assert_array Int32, [2], error.key
  end

  on_each_device "what leaves by break, return or throw is usable" do
    results = [Curium.scope { break Int32[1] }, -> { Curium.scope { return Int32[1] } }.call,
               catch(:out) { Curium.scope { throw :out, Int32[1] } }]

    results.each { assert_array Int32, [1], _1 }
  end

  on_each_device "the value may hold its arrays in any way", signatures: false do
    holder = Class.new(Int32) { attr_accessor :extra }
    made = []
    struct, set, object, closure, subclassed = Curium.scope do
      made << Int32[0]
      [Struct.new(:array).new(Int32[1]), Set[[Int32[1]]], BasicObject.new.instance_eval { (@array = Int32[1]) && self },
       self.class.closure_over(Int32[1]), holder.new(1).tap { _1.extra = Int32[1] }]
    end

    reached = [struct.array, set.first.first, object.instance_eval { @array }, closure.call, subclassed.extra]

    reached.each { assert_array Int32, [1], _1 }
    assert_freed(*made)
  end

  def self.closure_over(value) = -> { value }

  on_each_device "a scope leaves the arrays of other fibers and threads alone" do
    source = Int32[1]
    inside = nil
    fiber = Fiber.new { Curium.scope { Fiber.yield(inside = source + 1) } }
    others = []
    Curium.scope do
      fiber.resume
      others << Thread.new { source + 2 }.value
      nil
    end
    others << (source + 3)

    assert_array Int32, [2], inside
    fiber.resume

    assert_freed inside
    assert_equal [[3], [4]], others.map(&:to_a)
  end

  on_each_device "a thread that is killed gives no value, so its scope frees all" do
    made = nil
    thread = Thread.new { Curium.scope { (made = Int32[1]) && sleep } }
    Thread.pass until thread.stop? && made
    thread.kill.join

    assert_freed made
  end

  private

  def assert_freed(*arrays)
    arrays.each { |array| assert_error(UnallocatedError, /freed/) { array.to_a } }
  end
end
