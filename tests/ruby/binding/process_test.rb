# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/slow_work"

# Loading, garbage collection and exit.
class ProcessTest < CuriumTest
  # The last line makes the process sleep in a C exit handler, as a rank does that waits for the others.
  test "an exit may outlast the threads that Ruby keeps", signatures: false do
    assert_equal "2.0\n", output_of(<<~RUBY)
      Thread.new { p Curium::DFloat[1, 1].sum }.join
      libc = FFI::DynamicLibrary.open(nil, 0)
      FFI::Function.new(:int, %i[pointer long pointer], libc.find_function("__cxa_atexit"))
                   .call(libc.find_function("sleep"), 4, nil)
    RUBY
  end

  on_cpu "verbose mode has nothing to warn of", signatures: false do
    assert_equal "3.0", output_of("print DFloat[1, 2].sum", "RUBYOPT" => "-w")
  end

  on_each_device "a collection at every allocation changes no result", signatures: false do
    assert_equal "[[5, 9], [2, 9]]", output_of(<<~RUBY)
      compute = lambda do
        a = (Int32[[1, 2], [3, 4]] + 1)[0, true]
        b = (a.dup * 4) - 3
        a[1] = 9
        [b.to_a, a.to_a]
      end
      compute.call
      GC.stress = 1 # minor collections
      result = compute.call
      GC.stress = false
      print result
    RUBY
  end

  on_each_device "compacting the heap disturbs no array, stream or call in progress", signatures: false do
    assert_equal "[true, [[2, 4], 6, [7, 2]]]", output_of(<<~RUBY)
      a = Int32[1, 2]
      held = [a * 2, a[1..], Stream.new, a.dup.tap(&:data_pointer)]
      bytes = "\\1" * 8_000_000
      copier = Thread.new { Array.new(8) { UInt8.from_binary(bytes.dup).sum }.uniq == [bytes.size] }
      4.times { GC.verify_compaction_references(toward: :empty) && Thread.pass }
      held[3][0] = 7
      print [copier.value, [held[0].to_a, held[2].use { held[1] * 3 }.sum, held[3].to_a]]
    RUBY
  end

  on_gpu "exit does not wait for the GPU's work, or for a thread that does", signatures: false do
    assert_equal "done", output_of(<<~RUBY)
      require #{SlowWork::PATH.dump}
      a = Int32[1, 2].tap(&:sum)
      SlowWork.hold_up_gpu
      reader = Thread.new { a.sum }
      Thread.pass until reader.stop?
      print "done"
    RUBY
  end

  on_each_device "exit is quiet with freed, pending and busy arrays about", signatures: false do
    assert_equal "4.0", output_of(<<~RUBY)
      a = DFloat.ones(1_000_000).evaluate
      $kept = [a + 1, a[1..], a.dup.evaluate.free]
      at_exit { print (a[0..1] * 2).sum }
      started = Queue.new
      Thread.new { loop { started << NMath.exp(a).evaluate.size } }
      started.pop
      Curium.scope { exit }
    RUBY
  end

  test "require loads no NVIDIA library", signatures: false do
    assert_equal "[]", output_of('print File.read("/proc/self/maps").scan(/libcuda\.|libnv\w+/).uniq')
  end
end
