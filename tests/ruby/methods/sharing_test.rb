# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/slow_work"

class SharingTest < CuriumTest
  include SlowWork

  POKE = ElementwiseKernel.new("uint64 address, int32 value", "bool done", "*(int*)address = value")

  on_each_device "other code's writes reach an exported array, and no earlier result" do
    array = Int32[1, 2, 3]
    before = array * 10
    pointer = array[1..].data_pointer
    after = array * 10
    element = array[1]
    poke(pointer, 7)

    assert_equal [[10, 20, 30], [10, 20, 30], 2, 7], [before.to_a, after.to_a, element, array[1]]
    assert_array Int32, [1, 7, 3], array
  end

  on_each_device "an exported array keeps its address through every write, and its copy is an ordinary one" do
    array = Int32.new(100_000).seq
    pointer = array.data_pointer
    array.store(array.reverse + 1)
    array.inplace * 2
    copy = array.dup
    poke(pointer, -1)

    assert_equal [pointer, -1, 199_998, 200_000], [array.data_pointer, array[0], array[1], copy[0]]
    assert_equal 0, growth { copy + 1 }[:launches]
  end

  on_each_device "a pointer keeps its array, and an unwritten array gets zeros" do
    array = Int32.new(2)
    poke(array.data_pointer, 5)
    pointer = Int32.new(1 << 20).data_pointer
    GC.start

    assert_array Int32, [5, 0], array
    assert_operator Curium.stats[:live_bytes], :>=, 4 << 20
    refute_predicate pointer, :null?
    assert_predicate Int32.new(0).data_pointer, :null?
  end

  on_each_device "a view with gaps and a freed array have no address" do
    assert_error(ArgumentError, /not contiguous/) { Int32.new(2, 2).seq.transpose.data_pointer }
    assert_error(UnallocatedError, /freed/) { Int32[1].free.data_pointer }
  end

  on_gpu "other code's writes on one stream come before a read on another" do
    stream = Stream.new
    array = Int32[0]
    rounds do |round|
      pointer = stream.use { array.data_pointer }
      Int32[0]
      stream.use { slowly(Int32[0]) && poke(pointer, round) }

      assert_equal round, array[0]
    end
  end

  on_each_device "pin gives a copy on the CPU, which stays pinned when it is written" do
    pinned = Int32.new(3, 50_000).seq.transpose.pin
    earlier = pinned + 1
    pinned.fill(0)

    assert_equal [true, GPUS.any?, false], [pinned.device.cpu?, pinned.pinned?, pinned.dup.pinned?]
    assert_equal [[1, 50_001, 100_001], 0], [earlier[0, true].to_a, pinned.sum]
    assert_equal [0, 2], DFloat.new(0, 2).pin.shape
    assert_array Bit, [1, 0], Bit[1, 0].pin
  end

  on_each_device "the host's read of a pinned array follows the copy into it" do
    host = Int32.zeros(2, 1000).pin
    rounds do |round|
      earlier = host + 0
      Stream.new.use { host[1, true].copy_from(slowly(Int32.new(1000).fill(round))) }

      assert_equal [[0, 1000 * round], 1000 * (round - 1)], [host.sum(axis: 1).to_a, earlier.sum]
      assert_equal round, slowly(Int32[round]).pin[0]
    end
  end

  on_each_device "the host's write or release of a pinned array follows the copy out of it" do
    rounds do |round|
      written, freed = Array.new(2) { Int32.new(1000).fill(round).pin.tap(&:sum) }
      target = Int32.zeros(1000).evaluate
      slowly(Int32[0])
      target.copy_from(written)
      moved = freed.to(Curium.device).dup
      freed.free
      Curium.with_device("cpu") { Int32.new(1000).fill(-1).pin }
      written.fill(-1)

      assert_equal [1000 * round] * 2, [target.sum, moved.sum]
    end
  end

  on_gpu "a copy with a pinned array does not make the host wait" do
    host = Int32.zeros(1 << 20).pin
    device = host.to(Curium.device)
    slowly(Int32[0]).to_a
    20.times { slowly(device[0..0]) }
    busy = Stream.current.record
    device.copy_from(host)
    host.copy_from(device)

    refute_predicate busy, :done?
  end

  on_each_device "copy_from broadcasts and casts between any devices", signatures: false do
    Curium.devices.product(%i[itself pin]) do |other, step|
      source = Int8[1, 2].to(other).public_send(step)

      assert_array DFloat, [[1, 2], [1, 2]], DFloat.new(2, 2).copy_from(source)
      assert_array Int8, [4, 3], source.reverse.copy_from(Int8[3, 4]).reverse
    end
    assert_error(NArray::ShapeError, /\[3\]/) { DFloat.new(2).copy_from(DFloat[1, 2, 3].pin) }
    assert_error(TypeError, /takes an array/) { DFloat.new(1).copy_from([1]) }
    assert_error(FrozenError, /frozen/) { DFloat[1].freeze.copy_from(DFloat[2]) }
  end

  on_gpu "a forked child that reads a pinned array gets an error", signatures: false do
    assert_match(/after fork/, output_of(<<~RUBY))
      pinned = Int32[1].pin
      Stream.new.use { pinned.to("cuda").sum }
      Process.wait(fork { begin; pinned.sum; rescue DeviceError => e; puts e.message; end; GC.start })
      abort "the child failed" unless $?.success?
    RUBY
  end

  private

  def poke(pointer,
           value)
    Curium.device.cpu? ? pointer.write_int32(value) : POKE.call(pointer.address, value, size: 1)
  end
end
