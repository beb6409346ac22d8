# frozen_string_literal: true

require_relative "../test_helper"

# What the process and the card really hold, beside what the arrays count for.
class ResidentMemoryTest < CuriumTest
  PEAK = 'def peak = File.read("/proc/self/status")[/VmHWM:\s*(\d+)/, 1].to_i * 1024'
  MB = 2**20

  on_cpu "small results between freed blocks do not grow the heap", signatures: false do
    assert_operator Integer(output_of(<<~RUBY)), :<, 200 * MB
      #{PEAK}
      Array.new(12_000) { DFloat.new(1000, 10).rand.sort(axis: 0).mean(axis: 0) }
      print peak
    RUBY
  end

  on_each_device "pending results do not starve stored ones", signatures: false do
    assert_equal "18", output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "240M")
      fresh = -> { DFloat.new(1_250_000).rand.evaluate }
      print Array.new(18) { fresh.call - fresh.call }.count { _1.mean.abs < 0.01 }
    RUBY
  end

  on_each_device "a running total of large terms needs no evaluate", signatures: false do
    assert_equal "8.0", output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "100M")
      def term = DFloat.ones(3_500_000).evaluate
      print 7.times.reduce(term) { |total, _| total + term }.mean
    RUBY
  end

  on_cpu "the limit covers what is kept for reuse", signatures: false do
    assert_operator Integer(output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "64M")), :<=, 64 * MB
      #{PEAK}
      DFloat.ones(100_000).sum
      before = peak
      sizes = ::Random.new(1)
      200.times { DFloat.ones(sizes.rand(1..2_000_000)).evaluate }
      print peak - before
    RUBY
  end

  on_gpu "a card gets its memory back on request, and once it is idle", signatures: false do
    assert_equal "[true, true]", output_of(<<~RUBY)
      def free = CUDA::Driver.cuMemGetInfo.first
      SFloat.ones(8).sum
      nearly_all = free - 2**29
      SFloat.ones(2**30).evaluate.free
      Curium.release_memory
      on_request = free > nearly_all
      SFloat.ones(2**30).evaluate.free
      print [on_request, 100.times.any? { sleep(0.1) && free > nearly_all }]
    RUBY
  end

  on_each_device "a pointer keeps its memory" do
    pointer = Curium.scope { DFloat[1, 2].data_pointer.then { |address| [address.address].tap { @kept = address } } }
    freed = DFloat[3, 4].then { |array| array.data_pointer.tap { array.free } }
    later = Array.new(4) { DFloat[7, 8].data_pointer.address }

    assert_empty later & [*pointer, freed.address]
  end

  on_cpu "dead imports prompt a collection", signatures: false do
    assert_equal "true", output_of(<<~RUBY)
      source = DFloat.ones(2**23)
      GC.start
      before = GC.count
      8.times { Curium.from_dlpack(source.to_dlpack) }
      print GC.count > before
    RUBY
  end

  on_cpu "OpenBLAS with too little address space raises", signatures: false do
    assert_match(/OpenBLAS needs .* ulimit -v/, output_of(<<~RUBY).tr("(", " "))
      a = DFloat.ones(300, 300).evaluate
      Process.setrlimit(:AS, (File.read("/proc/self/statm").to_i * 4096) + (100 * 2**20))
      a.dot(a).sum rescue print $!.message
    RUBY
  end

  on_each_device "a look at a huge pending array computes only what it shows" do
    huge = NMath.exp(DFloat.new(20_000, 20_000).seq * 1e-9)

    assert_operator growth { 3.times { huge.inspect } }[:allocated_bytes], :<, MB
  end

  on_each_device "runaway calls are refused" do
    assert_error(ArgumentError, /too many/) { DFloat[1, 2].split(2**40) }
    assert_raises(OutOfMemoryError) { DFloat[1, 2].histogram(bins: 2**40, range: 0..1) }
    assert_error(ArgumentError, /more than/) { DFloat.zeros(2**40, 0).to_a }
  end
end
