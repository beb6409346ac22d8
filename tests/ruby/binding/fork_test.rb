# frozen_string_literal: true

require_relative "../test_helper"

class ForkTest < CuriumTest
  # As Puma's preload_app! does: load the code and the data, fork workers, and serve on threads.
  on_each_device "workers compute on data that was loaded on the CPU before they were forked", signatures: false do
    assert_equal "[true, true, true]", output_of(<<~RUBY)
      weights = Curium.with_device("cpu") { DFloat.ones(300, 300).then { _1.dot(_1) } }
      workers = Array.new(3) do
        fork do
          own = weights.to(Curium.device)
          exit Array.new(4) { |n| Thread.new { (own + n).max - n } }.map(&:value) == [300] * 4
        end
      end
      print workers.map { Process.wait2(_1).last.success? }
    RUBY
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

  # The first of each loads a library.
  { "product" => "a.dot(a)", "transform" => "FFT.fft2(a)", "look for a GPU" => "Curium.devices" }.each do |name, call|
    on_cpu "a child that is forked during another thread's first #{name} can do the same", signatures: false do
      assert_equal "true", output_of(<<~RUBY, "OPENBLAS_NUM_THREADS" => "2")
        a = DFloat.ones(400, 400).evaluate
        FFT.name
        first = Thread.new { #{call} }
        Thread.pass until first.stop?
        child = Process.detach(fork { exit!(#{call}.size > 0) })
        Process.kill(:KILL, child.pid) unless child.join(20)
        print child.value.success?
      RUBY
    end
  end

  on_cpu "a child that is forked during another thread's finalizer still frees arrays", signatures: false do
    assert_equal "60", output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "64M")
      Started = Queue.new
      Slow = proc { sleep(0.01) if Started << true }
      Thread.new { 10.times { ObjectSpace.define_finalizer(Object.new, Slow) } && GC.start }
      Started.pop
      Process.wait(fork { print 60.times { DFloat.ones(2**20).evaluate } })
    RUBY
  end
end
