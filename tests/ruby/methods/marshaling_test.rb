# frozen_string_literal: true

require "yaml"
require_relative "../test_helper"

class MarshalingTest < CuriumTest
  test "YAML, which would store only a handle, is refused", signatures: false do
    assert_error(TypeError, /cannot dump to YAML; use Marshal/) { YAML.dump([DFloat[1, 2]]) }
    assert_error(TypeError, /cannot dump to YAML; use Marshal/) { YAML.dump(DFloat[1, 2] + 1) }
  end

  def round_trip(object) = Marshal.load(Marshal.dump(object))

  on_each_device "every type and shape survives" do
    arrays = [Bit, *NUMBERS].map { _1[[1, 0, 1], [0, 0, 1]].transpose }
    [*arrays, DFloat.cast(3), DFloat.new(0, 2), Bit.new(0)].each do |array|
      loaded = round_trip(array)

      assert_array array.class, array.to_a, loaded
      assert_equal [array.shape, Curium.device], [loaded.shape, loaded.device]
    end
  end

  on_each_device "the payload is Numo's" do
    assert_equal [1, [1, 2], 0, "\1\0\2\0"], Int16[[1, 2]].marshal_dump
    assert_equal [1, [2], 1, "\0\1\0\2"], Int16[1, 2].swap_byte.marshal_dump
    assert_equal [1, [3], 0, "\5"], Bit[1, 0, 1].marshal_dump
  end

  on_each_device "a swapped array is loaded in the host's order" do
    loaded = round_trip(Int16[1, 2].swap_byte)

    assert_array Int16, [1, 2], loaded
    refute_predicate loaded, :byte_swapped?
  end

  on_each_device "a loaded array is an ordinary one, which a scope frees" do
    loaded = nil
    Curium.scope do
      loaded = round_trip(Int16[1, 2])
      loaded[0] = 5

      assert_array Int16, [5, 2], loaded
    end
    assert_error(UnallocatedError, /freed/) { loaded.to_a }
  end

  on_each_device "a damaged payload is refused before anything is allocated" do
    {
      3 => /must be \[format, shape, flags, bytes\]/, [1, [1], 0] => /must be/, [1, ["1"], 0, "ab"] => /must be/,
      [3, [1], 0, "ab"] => /format is 3/, [2, [1], 0, "ab", { a: 1 }] => /must be/, [1, [-1], 0, "ab"] => /negative/,
      [1, [2**40], 0, "ab"] => /takes 2199023255552 bytes, but the String has 2/
    }.each do |payload, message|
      counts = growth { assert_error(ArgumentError, message) { Int16.allocate.marshal_load(payload) } }

      assert_equal 0, counts[:allocated_bytes]
    end
  end

  class Labelled < SFloat
    attr_accessor :label, :weights
  end

  on_each_device "a subclass keeps its instance variables" do
    array = Labelled.new(2).seq.tap { _1.label = "x" }.tap { _1.weights = [Int32[7], _1] }
    loaded = Marshal.load(Marshal.dump(array))

    assert_equal [Labelled, [0, 1], "x", Int32[7]], [loaded.class, loaded.to_a, loaded.label, loaded.weights.first]
    assert_same loaded, loaded.weights.last
    assert_equal([2, 1], [array, Labelled.new(2).seq].map { _1.marshal_dump.first })
  end

  on_each_device "a deep copy for a Ractor outlives its original", signatures: false do
    copies = Array.new(20) { Ractor.make_shareable([DFloat[1, 2] + 1, DFloat[2, 9, 3][(0..).step(2)]], copy: true) }
    3.times { GC.start }

    assert_equal [[2, 3]], copies.flatten.map(&:to_a).uniq
  end
end
