# frozen_string_literal: true

require "timeout"
require_relative "../test_helper"
require_relative "../support/interruption"
require_relative "../support/slow_work"

# Timeout, Thread#raise, Thread#kill and signals.
class InterruptsTest < CuriumTest
  # Each waits for the GPU. The first array is short, and the second takes a long copy.
  WAITS = {
    "a sum" => ->(a, _) { a.sum }, "an element" => ->(a, _) { (a + 1)[0] }, "a short read" => ->(a, _) { a.to_a },
    "a long read" => ->(_, b) { b.to_binary }, "a mask" => ->(a, _) { (a > 1).where },
    "an index" => ->(a, _) { a[Int32.cast(a * 0.5)] },
    "a pinned copy" => ->(a, _) { a.pin.sum }, "a stream" => ->(*) { Stream.current.synchronize },
    "every stream" => ->(*) { Curium.synchronize }
  }.freeze

  on_each_device "a timeout leaves each write whole or not begun", signatures: false do
    array = Int64.zeros(2_000_000).evaluate
    10.times { assert_raises(Timeout::Error) { Timeout.timeout(0.005) { loop { array.inplace + 1 } } } }

    assert_equal array.min, array.max
  end

  on_gpu "a timeout ends any wait for the GPU, whose work goes on", signatures: false do
    arrays = [Int32[1, 2], Int32.ones(1_000_000)]
    2.times { WAITS.each_value { _1.call(*arrays) } } # so that nothing is left to compile
    WAITS.each do |name, wait|
      SlowWork.holding_up_gpu do
        arrays.first.inplace + 0
        assert_raises(Timeout::Error, name) { Timeout.timeout(0.02) { wait.call(*arrays) } }
        refute_predicate Stream.current.record, :done?, name
      end
    end

    assert_equal [3, 1_000_000], arrays.map(&:sum)
  end

  on_gpu "a thread that waits for the GPU can be killed, and its scope ends", signatures: false do
    array = Int32[1, 2].tap(&:sum)
    copy = nil
    SlowWork.holding_up_gpu do
      reader = Thread.new { Curium.scope { (copy = array.view.dup) && array.sum } }
      Thread.pass until reader.stop?
      reader.kill.join

      refute_predicate Stream.current.record, :done?
    end

    assert_equal 3, array.sum
    assert_raises(UnallocatedError) { copy.sum }
  end

  on_each_device "Ctrl-C ends a long computation, and the arrays are still good", signatures: false do
    assert_equal "interrupted 3", output_of(<<~RUBY)
      require #{SlowWork::PATH.dump}
      trap("INT", "DEFAULT") # a background job starts with it ignored
      a = Int32[1, 2].tap(&:sum)
      begin
        SlowWork.holding_up_gpu do
          Thread.new { sleep(0.05) && Process.kill("INT", $$) }
          loop { a.device.cpu? ? NMath.sin(DFloat.new(10_000_000).seq).sum : a.sum }
        end
      rescue Interrupt
        print "interrupted ", a.sum
      end
    RUBY
  end

  on_each_device "a signal handler can compute, wherever it interrupts", signatures: false do
    assert_equal "[[3], [500500]]", output_of(<<~RUBY)
      a = Int32[1, 2]
      inner = []
      outer = []
      trap("USR1") { inner << (a * 1).sum }
      Thread.new { loop { Process.kill("USR1", $$) && sleep(0.001) } }
      outer << (Int32.new(1000).seq + 1).sum && Thread.pass until inner.size > 100
      trap("USR1", "IGNORE")
      print [inner.uniq, outer.uniq]
    RUBY
  end

  on_each_device "an exception at any point of a call spoils no array", signatures: false do
    array = Int32.new(5000).seq.evaluate
    results = []
    work = -> { results << (array + 1).evaluate << array[1..] << array.unique(return_counts: true).last << array.sum }
    work.call
    expected = results.map { _1.is_a?(NArray) ? _1.to_a : _1 }
    points = (1..).find { |point| Interruption.at(point, &work).tap { assert_raises(IndexError) { array[5000, 0] } } }

    assert_operator points, :>, 100
    assert_empty results.map { _1.is_a?(NArray) ? _1.to_a : _1 } - expected
  end

  # The work has a thread of its own, whose stack is gone by the collection.
  on_cpu "an exception at any point of a call leaks no array", signatures: false do
    assert_equal "true 20000", output_of(<<~RUBY)
      require #{File.expand_path('../support/interruption', __dir__).dump}
      array = Int32.from_binary("\\0" * 20_000)
      work = -> { [(array + 1).evaluate[1..], array.sort, array.unique(return_inverse: true), array.sum] }
      points = Thread.new { work.call && (1..).find { Interruption.at(_1, &work) } }.value
      32.times { array + 1 } # these end the last batch of handles
      3.times { GC.start }
      print points > 100, " ", Curium.stats[:live_bytes]
    RUBY
  end

  on_each_device "an exception at any point of a block leaves the fiber's settings as they were", signatures: false do
    stream = Stream.new("cpu")
    settings = -> { Thread.current.keys.grep(/curium_(?!context)/).to_h { [_1, Thread.current[_1]] }.compact }
    before = settings.call
    work = -> { Curium.scope { stream.use { Linalg.with_tf32 { nil } } } }
    work.call
    points = (1..).find { |point| Interruption.at(point, &work).tap { assert_equal before, settings.call, point } }

    assert_operator points, :>, 30
  end

  ["Curium.compile { |a| a * a.sum }.call(x)", "Curium.grad { |a| a.sum * 2 }.call(x)", "Curium.stop_gradient(x)",
   "Curium.kernel { |a| Math.sin(a) }.call(x)", "Curium.parallel(1) { |i| x[i] = 2 }", "x.map { |a| a + 1 }",
   "Curium.profile { (x + 1).evaluate }.to_s", "Curium.benchmark(runs: 1) { x }"].each do |use|
    on_cpu "an interrupt waits until all is loaded for #{use[/\w+\.\w+/]}", signatures: false do
      assert_equal "interrupted []", output_of(<<~RUBY)
        x = DFloat.ones(20_000)
        loading = TracePoint.new(:script_compiled) { _1.disable && Thread.current.raise(IOError) }
        begin
          loading.enable
          #{use}
        rescue IOError
          print "interrupted "
        end
        before = $LOADED_FEATURES.dup
        #{use}
        print(($LOADED_FEATURES - before).grep(/curium/))
      RUBY
    end
  end

  on_cpu "Ctrl-C in one of Curium's finalizers is not lost, and neither is memory", signatures: false do
    assert_equal "interrupted true", output_of(<<~RUBY)
      trap("INT", "DEFAULT")
      in_release = TracePoint.new(:c_return) do |point|
        next unless caller.any?(/finalizers.rb.*run/)

        point.disable
        Process.kill("INT", $$)
      end
      Thread.new { 640.times { (DFloat.ones(1000) + 1).evaluate } }.join
      begin
        in_release.enable
        GC.start
        sleep 5
      rescue Interrupt
        GC.start
        print "interrupted ", Curium.stats[:live_bytes] <= 64 * 8000 # the latest of the ten batches
      end
    RUBY
  end
end
