# frozen_string_literal: true

require_relative "../support/compile_test_case"

require "timeout"

class CompiledConcurrencyTest < CompileTestCase
  def chain(values) = 3.times.reduce(values) { |last, _| last.cumsum.sort + 1 }

  on_each_device "threads and streams share a function, beside uncompiled work", signatures: false do
    total = Int64.zeros(4).evaluate
    function = Curium.compile { |x| (total.inplace + 1) && chain(x) }
    device = Curium.device
    threads = Array.new(4) do |number|
      Thread.new do
        Stream.new(device).use do
          Array.new(40) do |call|
            Int64[number, call, 2, 1].then { function.call(_1).to_a == chain(_1 + (total * 0)).to_a }
          end
        end
      end
    end

    assert_equal [[true], [160] * 4], [threads.flat_map(&:value).uniq, total.to_a]
  end

  on_each_device "another fiber's work during a trace is its own" do
    shared = DFloat[1]
    device = Curium.device
    seen = []
    function = Curium.compile do |x|
      seen << Fiber.new { Curium.with_device(device) { (shared * 2).to_a } }.resume
      shared.inplace + x
    end
    2.times { function.call(DFloat[1]) }

    assert_equal [[[2], [4]], [3]], [seen, shared.to_a]
  end

  on_each_device "a timeout leaves each call whole or undone", signatures: false do
    first, second = Array.new(2) { Int64.zeros(4).evaluate }
    function = Curium.compile { |x| [first.inplace + x, chain(first), second.inplace + x] }
    one = Int64.ones(4)
    8.times do |turn|
      assert_raises(Timeout::Error) { Timeout.timeout(0.0002 * (turn + 1)) { loop { function.call(one) } } }
    end

    assert_equal first.to_a, second.to_a
    assert_array DFloat, [2], DFloat[1] * 2
  end

  on_cpu "a timeout ends a long replay that writes nothing", signatures: false do
    function = Curium.compile { |x| 4000.times.reduce(x) { |last, _| NMath.sin(last).cumsum } }
    x = DFloat.new(200_000).seq

    assert_equal(0, growth { assert_raises(Timeout::Error) { Timeout.timeout(1) { function.call(x) } } }[:recordings])
  end

  on_cpu "a forked child replays, with random numbers of its own" do
    assert_equal "[2.0]\ntrue\n", output_of(<<~RUBY)
      function = Curium.compile { |x| [x * 2, DFloat.new(2).rand] }
      5.times { function.call(DFloat[1]) }
      reader, writer = IO.pipe
      child = fork { function.call(DFloat[1]).then { |twice, drawn| p(twice.to_a) && writer.puts(drawn.to_a.inspect) } }
      Process.wait(child)
      p reader.gets.chomp != function.call(DFloat[1]).last.to_a.inspect
    RUBY
  end

  on_each_device "under a memory limit, old recordings and results are collected, and too much is refused" do
    assert_equal "refused\n0.0\n", output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "64M")
      x = SFloat.zeros(1 << 20).evaluate
      30.times { Curium.compile { |a| a.cumsum.sort.cumsum }.then { |function| 3.times { function.call(x) } } }
      begin
        Curium.compile { |a| (a.inplace + 1) && Array.new(20) { (a * _1).cumsum } }.call(x)
      rescue OutOfMemoryError
        puts "refused"
      end
      p x.max
    RUBY
  end
end
