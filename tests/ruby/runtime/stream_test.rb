# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/slow_work"

class StreamTest < CuriumTest
  include SlowWork

  on_each_device "use sets the fiber's stream and device, and restores them" do
    stream = Stream.new
    Curium.with_device("cpu") do
      stream.use do
        assert_equal [stream, stream.device], [Stream.current, Curium.device]
        assert_equal Stream.default(stream.device), Fiber.new { Stream.current(stream.device) }.resume
      end
      assert_raises(RuntimeError) { stream.use { raise "stop" } }
      assert_equal [Stream.default, true], [Stream.current, Curium.device.cpu?]
    end
  end

  on_each_device "use evaluates the arrays in the block's value" do
    x = DFloat[1, 2]
    result = nil

    assert_equal 1, growth { result = Stream.new.use { { sum: [x + 1], spare: DFloat.new(2) } } }[:launches]
    assert_array DFloat, [2, 3], result[:sum].first
  end

  on_each_device "a read on another stream follows the write" do
    first, second = Array.new(2) { Stream.new }
    rounds do |round|
      made = first.use { slowly(Int32.new(1000).fill(round)) }

      assert_equal 1000 * round, (second.use { made.sum })
    end
  end

  on_gpu "evaluate works in the current stream" do
    stream = Stream.new
    array = Int32[1, 2]
    stream.use { (array + 1).to_a } # so that nothing is left to compile or to allocate
    SlowWork.holding_up_gpu do
      assert_equal [2, 3], (stream.use { (array + 1).evaluate.to_a })
      refute_predicate Stream.current.record, :done?
    end
  end

  on_gpu "a kernel that is let in early still waits for the one ahead of it" do
    program = Program.new(<<~CUDA)
      __global__ void late_write(int* target, int value) {
      #if __CUDA_ARCH__ >= 900
        asm volatile("griddepcontrol.launch_dependents;");
      #endif
        for (const long long start = clock64(); clock64() - start < 20'000'000;) {}
        *target = value;
      }
    CUDA
    target = Int32[0]
    rounds do |round|
      program.late_write(target, round, grid: 1, block: 1)

      assert_equal [round + 1], (target + 1).to_a
    end
  end

  on_each_device "a write follows the reads on every other stream" do
    readers = Array.new(2) { Stream.new }
    rounds do |round|
      shared = Int32.new(1000).fill(round).evaluate
      copies = readers.map { |stream| stream.use { slowly(shared) && shared.dup } }
      shared[0..] = -1

      assert_equal [1000 * round] * 2, copies.map(&:sum)
    end
  end

  on_each_device "memory that is freed on one stream is not reused under another's work" do
    reader = Stream.new
    rounds do |round|
      shared = Int32.new(1 << 18).fill(round).evaluate
      copy = reader.use { slowly(Int32[0]) && shared.dup }
      shared.free
      Array.new(4) { Int32.new(1 << 18).fill(-1).evaluate }

      assert_equal round << 18, copy.sum
    end
  end

  on_each_device "reductions and products on several streams and threads do not disturb each other" do
    x = DFloat.ones(1 << 20).evaluate
    totals = lambda do |factor|
      square = (x[...4096] * factor).reshape(64, 64)
      [(x * factor).sum, square.dot(square).max]
    end
    threads = (1..4).map { |factor| Thread.new { Stream.new.use { Array.new(20) { totals.call(factor) }.uniq } } }

    assert_equal (1..4).map { [[_1 * (2.0**20), 64.0 * _1 * _1]] }, threads.map(&:value)
  end

  on_each_device "results outlive their stream" do
    results = Array.new(50) { |number| Stream.new.use { Int32.new(100_000).fill(number).sum(keepdims: true) } }
    GC.start

    assert_equal Array.new(50) { [100_000 * _1] }, results.map(&:to_a)
  end

  on_gpu "streams that are no longer used are collected", signatures: false do
    assert_operator Integer(output_of(<<~RUBY)), :<, 200
      GC.disable
      1000.times { Stream.new }
      print ObjectSpace.each_object(Stream).count
    RUBY
  end

  # The work that must not be waited for spins until a later launch lets it go, or for some ten seconds.
  on_gpu "a stream waits only for the work that it needs" do
    hold = ElementwiseKernel.new("uint64 gate", "bool opened", <<~CUDA)
      for (const long start = clock64(); !(opened = *(volatile int*)gate) && clock64() - start < 20'000'000'000;) {}
    CUDA
    open = ElementwiseKernel.new("uint64 gate, int32 x", "int32 y", "*(volatile int*)gate = y = x")
    first, second = Array.new(2) { Stream.new }
    gate = Int32[0].data_pointer
    open.call(gate.address, Int32[0]) # loading a kernel may wait for the GPU, so it comes before one that spins
    Curium.synchronize
    one = first.use { Int32[0] + 1 }
    second.use { Int32[0] } # the first stream's later work is no part of what made `one`
    opened = first.use { hold.call(gate.address, size: 1) }
    second.use { open.call(gate.address, one) }

    assert_array Bit, [1], opened
  end

  on_each_device "an event times work, and orders it" do
    first, second = Array.new(2) { Stream.new }
    start = first.record
    first.use { slowly(Int32[1]) }
    finish = Event.new.record(first)
    after = second.wait(finish).record.synchronize

    assert_predicate finish, :done?
    assert_operator finish.seconds_since(start), :>, Curium.device.cpu? ? 0 : 0.01
    assert_operator after.seconds_since(finish), :>=, 0
  end

  on_gpu "synchronize waits for every stream, and a stream can wait for one on another device" do
    stream = Stream.new
    [-> { Curium.synchronize }, -> { stream.synchronize }, -> { Stream.new("cpu").wait(stream) }].each do |wait|
      stream.use { slowly(Int32[1]) }
      event = stream.record
      wait.call

      assert_predicate event, :done?
    end
    assert_error(DeviceError, /record both on one device/) { stream.record.seconds_since(Stream.new("cpu").record) }
    refute_predicate stream.to_ptr, :null?
  end

  on_each_device "what is no event or stream is refused", signatures: false do
    assert_error(Error, /not been recorded/) { Stream.new.wait(Event.new) }
    assert_error(TypeError, /Event or a Stream/) { Stream.new.wait(1) }
    assert_error(TypeError, /on a Stream/) { Event.new.record(0) }
    assert_error(TypeError, /from an Event/) { Event.new.record.seconds_since(Time.now) }
    assert_error(TypeError, /cannot dump/) { Marshal.dump(Stream.new) }
    assert_error(DeviceError, /no device/) { Stream.new("tpu") }
  end
end
