# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/slow_work"

class ThreadsTest < CuriumTest
  on_each_device "eight threads that share arrays each get the right answer", signatures: false do
    shared = Int64.new(200_000).seq * 2
    board = Int64.zeros(8).evaluate
    answers = in_threads(8) do |number|
      stream = number.odd? ? Stream.new : Stream.default
      Array.new(20) do
        stream.use do
          board[number..number].inplace + 1
          Thread.pass
          Curium.scope { [(shared + number).sum, shared[0..999].reverse.sort[number], shared[shared < number].size] }
        end
      end.uniq
    end

    assert_equal(Array.new(8) { [[(199_999 + _1) * 200_000, 2 * _1, (_1 + 1) / 2]] }, answers)
    assert_array Int64, [20] * 8, board
  end

  on_each_device "a thread sees another's write whole or not at all", signatures: false do
    array = Int32.zeros(1_500_000).evaluate
    spans = in_threads(8) do |number|
      Array.new(10) { number.even? ? (array.inplace + 1) && 0 : array.dup.ptp }
    end

    assert_equal [[0], [40, 40]], [spans.flatten.uniq, array.minmax]
  end

  on_each_device "an array that another thread frees gives its value or a clear error", signatures: false do
    array = Int32.ones(1_500_000).evaluate
    sums = in_threads(4) do |number|
      Array.new(20) do
        Thread.pass
        number.zero? ? array.free.tap { Thread.pass }.fill(1).size : array.sum
      rescue UnallocatedError
        array.size
      end
    end

    assert_equal [1_500_000], sums.flatten.uniq
  end

  on_each_device "fibers that take turns keep their own device, stream and scope" do
    device = Curium.device
    made = []
    fibers = [Stream.new, Stream.new("cpu")].map do |stream|
      Fiber.new do
        stream.use do
          Curium.scope do
            made << Int32[1, 2]
            Int32[3, 4].each { Fiber.yield }
            [Stream.current.equal?(stream), Int32[1].device]
          end
        end
      end
    end
    2.times { fibers.each(&:resume) }

    assert_equal [[true, device], 3], [fibers.first.resume, made.last.sum]
    assert_raises(UnallocatedError) { made.first.sum }
    assert_equal [true, Curium.devices.first], fibers.last.resume
  end

  # On a busy machine, a pass may be over before this thread runs again.
  on_cpu "other threads run during a long pass", signatures: false do
    terms = NMath.sin(DFloat.new(10_000_000).seq)

    assert(20.times.any? { seen_inside?("curium_array_evaluate") { terms.sum(axis: 0, keepdims: true).evaluate } })
  end

  on_gpu "a thread that waits to read an array holds up no other stream", signatures: false do
    held, free = Array.new(2) { Int32[1, 2].tap(&:sum) }
    stream = Stream.new.tap { |it| it.use { free.sum } }
    reader = nil
    SlowWork.holding_up_gpu do
      reader = Thread.new { held.sum }
      Thread.pass until reader.stop?

      assert_equal [3, true], [stream.use { free.sum }, reader.alive?]
    end

    assert_equal 3, reader.value
  end

  on_each_device "threads that fill a small limit with garbage do not run out of memory", signatures: false do
    assert_equal "[32768.0]", output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "4M")
      Slow = proc { Thread.pass } # leaves its thread in the middle of the finalizers
      threads = Array.new(4) do
        Thread.new do
          Array.new(400) do
            ObjectSpace.define_finalizer(Object.new, Slow)
            (DFloat.ones(16_384).evaluate + 1).evaluate.sum
          end
        end
      end
      print threads.flat_map(&:value).uniq
    RUBY
  end

  on_each_device "each thread gets the message of its own error", signatures: false do
    array = Int32[1]
    threads = (10..13).map do |index|
      Thread.new { Array.new(200) { Thread.pass || assert_raises(IndexError) { array[index] }.message[/\d+/] }.uniq }
    end

    assert_equal %w[10 11 12 13], threads.flat_map(&:value)
  end

  # The library starts a thread for each processor that the process may use.
  on_cpu "a float sum does not depend on the number of threads", signatures: false do
    program = <<~RUBY
      terms = NMath.exp(NMath.sin(DFloat.new(3000, 700).seq) * 20)
      print [terms.sum, terms.sum(0).to_a, terms.reshape(3, nil).sum(1).to_a]
    RUBY
    processor = File.read("/proc/self/status")[/^Cpus_allowed_list:\s*(\d+)/, 1]
    confined = %(system("taskset", "-cp", "#{processor}", $$.to_s, out: File::NULL, exception: true)\n)

    assert_equal output_of(program), output_of(confined + program)
  end

  private

  # Whether this thread gets a turn while another, which runs the block, is in that C function.
  def seen_inside?(function, &)
    worker = Thread.new(&)
    Thread.pass until (seen = worker.backtrace_locations(0, 1)&.first&.base_label == function) || !worker.alive?
    worker.join
    seen
  end

  def in_threads(count)
    device = Curium.device
    Array.new(count) { |number| Thread.new { Curium.with_device(device) { yield number } } }.map(&:value)
  end
end
