# frozen_string_literal: true

require "timeout"
require_relative "../test_helper"

class ProfileTest < CuriumTest
  on_each_device "every launch is a kernel in the profile" do
    x = SFloat.new(10_000).rand.evaluate
    report = nil
    launches = growth { report = Curium.profile { 3.times { [(x + 1).sum, x.sort.evaluate, x.cumsum.evaluate] } } }
    kernels = report.to_h[:kernels]

    # A generic sort takes more kernels than it counts as.
    assert_operator(launches[:launches], COMPILES_FIRST ? :== : :<=, kernels.sum { _1[:calls] })
    assert(kernels.all? { _1[:bytes].positive? && _1[:device] == Curium.device.to_s })
    assert_equal [Curium.device.cpu? ? :timers : :cupti, nil, 0], report.to_h.values_at(:timing, :note, :dropped)
  end

  on_each_device "a kernel has the line that evaluated it", signatures: false do
    x = SFloat.new(1000).seq.evaluate
    line = __LINE__
    report = Curium.profile do
      y = x * 2
      2.times { y.tap(&:sum) }
      Thread.new { x.max }.join
      x.stddev
    end
    lines = report.to_h[:kernels].map { _1[:location] }.uniq.sort

    assert_equal((3..5).map { "#{__FILE__.delete_prefix("#{Dir.pwd}/")}:#{line + _1}" }, lines)
  end

  on_each_device "a fused kernel has its expression, type and bytes" do
    x, y = Array.new(2) { SFloat.new(1000).rand.evaluate }
    row = only_kernel { (NMath.exp(-x * y) * 2) + 0.5 }

    assert_equal ["exp(-a * b) * 2 + 0.5", "SFloat", 1, 12_000], row.values_at(:name, :detail, :calls, :bytes)
    assert_in_epsilon 12_000 / row[:total_time], row[:bytes_per_second]
  end

  on_each_device "a library's work is listed under its operation" do
    x = SFloat.new(64, 64).rand.evaluate
    kernels = Curium.profile { x.dot(x) }.to_h[:kernels]

    assert_equal(["gemm"], kernels.map { _1[:detail] || _1[:name] }.uniq)
  end

  on_cpu "names are bracketed as Ruby would need, and say a shared value once" do
    a, b = Array.new(2) { DFloat.new(4).seq(1).evaluate }
    {
      "a - (b - 1)" => -> { a - (b - 1) }, "(a + b) * -2" => -> { (a + b) * -2 }, "(-a)**2" => -> { (-a)**2 },
      "count_true((a > 1) & (b < 3))" => -> { ((a > 1) & (b < 3)).count_true }, "Int32(a)" => -> { Int32.cast(a) },
      "t1 * t1 where t1 = a + b" => -> { (a + b).then { _1 * _1 } }, "fill(7)" => -> { DFloat.new(3).fill(7) },
      "argmax(real(a * Complex(0, 2)))" => -> { (DComplex[1, 2] * 2i).real.argmax }, "i" => -> { Int64.new(5).seq }
    }.each { |name, block| assert_equal name, only_kernel(&block)[:name] }
  end

  on_cpu "a name grows in step with its kernel" do
    x = DFloat[1].evaluate

    assert_operator only_kernel { 20.times.reduce(x) { |value, _| value * value } }[:name].size, :<, 400
  end

  on_cpu "an element that is read again counts once" do
    row, column, line = [[1, 100], [50, 1], [1000]].map { DFloat.new(*_1).seq.evaluate }

    assert_equal 8 * (100 + 50 + 5000), only_kernel { row + column }[:bytes]
    assert_equal 8 * (1000 + 998), only_kernel { line[2..] + line[1..-2] + line[..-3] }[:bytes]
  end

  on_each_device "a loop that changes a scalar makes one row", signatures: false do
    x = DFloat.new(10).seq.evaluate

    assert_equal ["sum(a * k + 1)", 5], only_kernel { (2..6).each { ((x * _1) + 1).sum } }.values_at(:name, :calls)
  end

  on_each_device "the totals cover transfers, collections and this profile's memory" do
    Int8.zeros(50_000_000).evaluate.free
    GC.start
    held = Curium.stats[:live_bytes]
    collecting = GC.total_time
    data = Curium.profile { Int32.from_binary("\0" * 400_000).tap(&:to_binary).free.then { GC.start } }.to_h

    assert_equal(800_000, data[:transfers].sum { _1[:bytes] })
    assert_equal Curium.device.cpu? ? ["copy host to host"] : ["copy device to host", "copy host to device"],
                 data[:transfers].map { _1[:name] }.uniq.sort
    assert_includes 1..(held + 400_000), data[:peak_bytes]
    assert_operator data[:gc_runs], :>=, 1
    assert_includes 1..(GC.total_time - collecting), (data[:gc_time] * 1e9).round
    assert_in_delta data[:wall_time], data[:device_time] + data[:idle_time], 1e-8
  end

  on_each_device "a range has the device time of what was started in it" do
    x = SFloat.new(1000).seq.evaluate
    data = Curium.profile do
      Curium.range(:outer) { [x.sum, Array.new(2) { Curium.range("inner") { x.max } }] }
      Curium.range("pending") { x + 1 }
    end.to_h
    times = data[:kernels].to_h { _1.values_at(:name, :total_time) }
    ranges = data[:ranges].to_h { [_1[:name], _1] }

    assert_equal({ "outer" => 1, "inner" => 2, "pending" => 1 }, ranges.transform_values { _1[:calls] })
    assert_in_delta data[:device_time] - times["a + 1"], ranges["outer"][:device_time], 1e-10
    assert_includes times["max(a)"]...ranges["outer"][:device_time], ranges["inner"][:device_time] + 1e-12
    assert_equal 0, ranges["pending"][:device_time]
  end

  on_cpu "a range that recurses counts its time once" do
    x = SFloat.new(1000).seq.evaluate
    descend = ->(depth) { Curium.range("level") { depth.zero? ? x.sum : descend[depth - 1] } }
    data = Curium.profile { descend[19] }.to_h
    range = data[:ranges].first

    assert_equal [20, range[:max_time], data[:device_time]], range.values_at(:calls, :total_time, :device_time)
  end

  on_cpu "a profile needs no working folder", signatures: false do
    assert_equal "1", output_of(<<~RUBY)
      Dir.mkdir("gone")
      Dir.chdir("gone")
      Dir.rmdir("../gone")
      print Curium.profile { SFloat[1, 2].sum }.to_h[:kernels].count { _1[:name] == "sum(a)" }
    RUBY
  end

  on_cpu "a range gives its block's value, outside a profile too, and may outlive one" do
    fiber = Fiber.new { Curium.range("open") { Fiber.yield } }
    data = Curium.profile { fiber.resume }.to_h

    assert_equal(["open"], data[:ranges].map { _1[:name] })
    assert_operator data[:ranges].first[:total_time], :<=, data[:wall_time]
    assert_equal 5, fiber.resume(5)
  end

  on_each_device "records past the limit are counted and shown" do
    x = SFloat.new(10).seq.evaluate
    report = Curium.profile(limit: 4) { 10.times { (x + 1).evaluate } }

    assert_equal [4, 6], [report.to_h[:kernels].sum { _1[:calls] }, report.to_h[:dropped]]
    assert_includes report.to_s, "Dropped 6 records"
  end

  on_each_device "however a block ends, the next profile is whole" do
    x = SFloat.new(10).seq.evaluate
    assert_raises(IOError) { Curium.profile { raise IOError if x.sum } }
    assert_raises(Timeout::Error) { Timeout.timeout(0.05) { Curium.profile { loop { x.sum } } } }
    catch(:out) { Curium.profile { throw :out, (x + 1).evaluate } }

    3.times { assert_equal ["max(a)", 1], only_kernel { x.max }.values_at(:name, :calls) }
  end

  on_each_device "a second profile is refused, and the first goes on" do
    x = SFloat.new(10).seq.evaluate
    row = only_kernel { assert_error(DeviceError, /another is running/) { Curium.profile { flunk } }.then { x.sum } }

    assert_equal "sum(a)", row[:name]
    refute_nil row[:location]
  end

  on_each_device "profiles start and stop while other threads work", signatures: false do
    x = Int32.new(3_000_000).seq.evaluate
    results = SizedQueue.new(1)
    workers = Array.new(2) { Thread.new { 10.times { results << x.max } } }
    found = []
    10.times { Curium.profile { 2.times { found << results.pop } } }
    workers.each(&:join)

    assert_equal [2_999_999] * 20, found
  end

  on_cpu "a child that is forked during a profile can make its own", signatures: false do
    assert_equal "1\n0\n", output_of(<<~RUBY)
      parent = Curium.profile { Process.wait(fork { p Curium.profile { DFloat[1, 2] + 1 }.to_h[:kernels].size }) }
      p parent.to_h[:kernels].size
    RUBY
  end

  on_cpu "bad arguments are refused", signatures: false do
    assert_error(ArgumentError, /needs a block/) { Curium.profile }
    assert_error(ArgumentError, /needs a block/) { Curium.range("x") }
    assert_error(ArgumentError, /limit must be at least 1, not 0/) { Curium.profile(limit: 0) { flunk } }
    assert_error(TypeError, /limit must be an Integer/) { Curium.profile(limit: 1.5) { flunk } }
    assert_error(RangeError, /64 bits/) { Curium.profile(limit: 2**64) { flunk } }
  end

  private

  def only_kernel(&)
    kernels = Curium.profile(&).to_h[:kernels]

    assert_equal 1, kernels.size, kernels.inspect
    kernels.first
  end
end
