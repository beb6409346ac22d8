# frozen_string_literal: true

require "timeout"
require_relative "test_helper"

# Threads, interrupts, fork and exit.
class ProcessTest < CuriumTest
  on_cpu "verbose mode has nothing to warn of", signatures: false do
    assert_equal "3.0", output_of("print DFloat[1, 2].sum", "RUBYOPT" => "-w")
  end

  on_each_device "threads that share arrays each get the right answer", signatures: false do
    shared = Int64.new(200_000).seq.evaluate
    board = Int64.zeros(4).evaluate
    threads = Array.new(4) do |number|
      Thread.new do
        Array.new(25) do
          board[number..number].inplace + 1
          (shared + number).sum
        end.uniq
      end
    end

    assert_equal(Array.new(4) { [(_1...(_1 + 200_000)).sum] }, threads.map(&:value))
    assert_array Int64, [25] * 4, board
  end

  on_each_device "each thread gets the message of its own error", signatures: false do
    array = Int32[1]
    threads = (10..13).map do |index|
      Thread.new { Array.new(200) { Thread.pass || assert_raises(IndexError) { array[index] }.message[/\d+/] }.uniq }
    end

    assert_equal %w[10 11 12 13], threads.flat_map(&:value)
  end

  on_each_device "a timeout leaves each write whole or not begun", signatures: false do
    array = Int64.zeros(2_000_000).evaluate
    10.times { assert_raises(Timeout::Error) { Timeout.timeout(0.005) { loop { array.inplace + 1 } } } }

    assert_equal array.min, array.max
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

  on_each_device "a child that is forked before any work can compute", signatures: false do
    assert_equal "#{Curium::VERSION} 3.0 7.0", output_of(<<~RUBY)
      print Curium::VERSION, " "
      $stdout.flush
      Process.wait(fork { print DFloat[1, 2].sum, " " })
      print DFloat[3, 4].sum
    RUBY
  end

  on_cpu "a forked child computes with threads of its own, while the parent's are busy", signatures: false do
    assert_equal "#{[true] * 5} 2000000.0", output_of(<<~RUBY)
      a = DFloat.ones(1_000_000).evaluate
      Thread.new { loop { NMath.sin(a).sum } }
      children = Array.new(5) do
        Thread.pass
        Process.wait2(fork { exit((a.inplace + 2).sum == 3_000_000) }).last.success?
      end
      print children, " ", (a + 1).sum
    RUBY
  end

  on_gpu "a child that is forked after GPU work is told why it cannot compute there", signatures: false do
    message, *sums = output_of(<<~RUBY).lines(chomp: true)
      a = DFloat[1, 2]
      a.sum
      Process.wait(fork do
        (a + 1).sum
      rescue DeviceError => e
        puts e.message, Curium.with_device("cpu") { DFloat[3, 4].sum }
      end)
      puts $?.success?, a.sum
    RUBY

    assert_match(/fork/, message)
    assert_equal %w[7.0 true 3.0], sums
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
