# frozen_string_literal: true

require "timeout"
require_relative "../test_helper"

# A long pass on the CPU can be stopped, and lets other threads' small calls in. The endless ones here would take
# hours, so a test that waited for one would not finish.
class LongPassesTest < CuriumTest
  def self.on_cpu(name, &) = super(name, signatures: false, &)

  on_cpu "a timeout ends a pass, and leaves its operands and its result as they were" do
    line = DFloat.new(1 << 20).seq.evaluate
    result = endless(line)
    before = Curium.stats[:live_bytes]

    2.times { assert_raises(Timeout::Error) { Timeout.timeout(0.05) { result.evaluate } } }
    assert_operator Curium.stats[:live_bytes], :<=, before
    assert_equal 6, line[0..3].sum
  end

  on_cpu "a timeout ends a product and a sort, which give the right values afterwards" do
    factor = DFloat.ones(2500, 2500).evaluate
    product = factor.dot(factor)
    sorted = (Int64.new(1 << 23).seq * 40_503 % (1 << 23)).evaluate.sort
    [product, sorted].each do |result|
      assert_equal 0, growth { assert_raises(Timeout::Error) { Timeout.timeout(0.02) { result.evaluate } } }[:launches]
    end

    assert_equal [2500, 2500], product.minmax
    assert_predicate sorted.eq(Int64.new(1 << 23).seq), :all?
  end

  on_cpu "Ctrl-C ends a pass" do
    assert_equal "stopped\n3.0\n", output_of(<<~RUBY)
      trap("INT", "DEFAULT")
      line = DFloat.new(1 << 20).seq
      Thread.new { sleep 0.1; Process.kill(:INT, $$) }
      begin
        NMath.sin(line[true, :new] * line).sum
      rescue Interrupt
        puts "stopped"
      end
      p DFloat[1, 2].sum
    RUBY
  end

  on_cpu "small calls run during another thread's pass" do
    line = DFloat.new(1 << 20).seq.evaluate
    own = DFloat.new(4).seq
    during(-> { endless(line).evaluate }) do
      own[0] = 5
      own.inplace * 2

      assert_equal [[2, 4, 6, 10], 6, 156], [own.sort.to_a, line[0..3].sum, own.dot(own)]
      assert_equal 4, DFloat.new(4).rand.to_a.uniq.size
    end
  end

  on_cpu "a write to what a pass reads waits for it, and a timeout ends that wait" do
    line = DFloat.new(1 << 20).seq.evaluate
    during(-> { endless(line).evaluate }) do
      assert_raises(Timeout::Error) { Timeout.timeout(0.05) { line[0] = 9 } }
    end

    assert_equal 0, line[0]
  end

  on_cpu "results are those of some order of the calls, whatever guests do" do
    source = Int64.zeros(1 << 21).evaluate
    shared = nil
    workers = [-> { source.inplace + 1 }, -> { shared = (source * 3 % 1009) },
               -> { shared&.max }, -> { source[0..9].sum }]
    threads = workers.map { |work| Thread.new { Curium.with_device("cpu") { Array.new(40) { work.call } } } }
    _, snapshots, _, sums = threads.map(&:value)

    assert_equal [40, 40], source.minmax
    assert_empty(snapshots.map(&:minmax).reject { |least, most| least == most })
    assert_empty(sums.reject { (_1 % 10).zero? })
  end

  private

  def endless(line) = NMath.sin(line[true, :new] * line).sum(axis: 1)

  def during(work)
    others = Thread.list.size
    thread = Thread.new { Curium.with_device("cpu", &work) }
    sleep 0.01 until Thread.list.size >= others + 2
    sleep 0.05
    yield

    assert_predicate thread, :alive?
  ensure
    thread.kill.join
  end
end
