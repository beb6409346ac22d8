# frozen_string_literal: true

require_relative "../test_helper"

# What only a GPU has: other code's work, compiles, waits, streams, and the fallback to events.
class ProfileGpuTest < CuriumTest
  IDLE_KERNEL = ".version 8.0\n.target sm_75\n.address_size 64\n.visible .entry _Z4idleIiEvv() { ret; }"

  on_gpu "other code's kernels, memsets and waits are listed" do
    x = Int8.zeros(4096)
    address = x.data_pointer
    handle = FFI::MemoryPointer.new(:pointer)
    driver("cuModuleLoadData", handle, FFI::MemoryPointer.from_string(IDLE_KERNEL))
    driver("cuModuleGetFunction", handle, handle.read_pointer, FFI::MemoryPointer.from_string("_Z4idleIiEvv"))
    data = Curium.profile do
      3.times { driver("cuLaunchKernel", handle.read_pointer, 1, 1, 1, 32, 1, 1, 0, nil, nil, nil) }
      driver("cuMemsetD8_v2", address, 7, 4096)
      driver("cuCtxSynchronize")
    end.to_h
    lists = data.values_at(:kernels, :memsets, :waits).flatten.map { _1.values_at(:name, :calls, :bytes) }

    assert_equal [["void idle<int>()", 3, nil], ["memset", 1, 4096], ["cuCtxSynchronize", 1, nil]], lists
    assert_equal 7, x.min
  end

  on_gpu "a library's kernels are listed, with the line that called it" do
    x = SFloat.new(3_000_000).rand.evaluate
    kernels = Curium.profile { x.sort }.to_h[:kernels].select { _1[:detail] == "sort<f32>" }

    refute_empty kernels
    kernels.each do |row|
      assert_match(/\Avoid cub::.*RadixSort/, row[:name])
      refute_nil row[:location]
    end
  end

  on_gpu "a user's snippet has its name, and its bytes" do
    kernel = ElementwiseKernel.new("T x", "T y", "y = 2 * x;", "twice")
    x = SFloat.new(1000).seq.evaluate
    kernels = Curium.profile { kernel.call(x) }.to_h[:kernels]

    assert_equal([["twice", 8000]], kernels.map { _1.values_at(:name, :bytes) })
  end

  on_gpu "a user's kernel has its demangled name, and the line that launched it", signatures: false do
    program = Program.new("__global__ void set(int* x) { *x = 1; }")
    x = Int32[0]
    kernels = Curium.profile { program.set(x, grid: 1, block: 1) }.to_h[:kernels]

    assert_equal(["set(int*)"], kernels.map { _1[:name] })
    assert_match(/gpu_test\.rb:#{__LINE__ - 3}\z/, kernels.first[:location])
  end

  on_gpu "a read that has to wait is one wait", signatures: false do
    slow = -> { NMath.lgamma(DFloat.new(2**29).seq(1)).sum }.tap(&:call)
    data = Curium.profile { slow.call }.to_h

    assert_equal([["wait for a result", 1]], data[:waits].map { _1.values_at(:name, :calls) })
    assert_equal data[:kernels].first[:location], data[:waits].first[:location]
  end

  on_gpu "a kernel is compiled once, and loaded from the cache later", signatures: false do
    program = "p Curium.profile { SFloat[1] + 1 }.to_h.values_at(:compiles, :loads).map(&:size)"

    Dir.mktmpdir do |cache|
      settings = { "CURIUM_CACHE_DIR" => cache, "CURIUM_KERNELS" => "compiled" }

      assert_equal(["[1, 1]\n", "[0, 1]\n"], Array.new(2) { output_of(program, **settings) })
    end
  end

  on_gpu "events take over while another tool has CUPTI", signatures: false do
    assert_equal <<~TEXT, output_of(<<~RUBY)
      events, CUPTI is taken by another tool, such as Nsight or compute-sanitizer
      ["a + 1", "copy device to host", "copy host to device", "sum(a)"]
      true
      cupti
    TEXT
      cupti = FFI::DynamicLibrary.open("libcupti.so.13", FFI::DynamicLibrary::RTLD_NOW)
      subscriber = FFI::MemoryPointer.new(:pointer)
      Curium.devices
      FFI::Function.new(:int, %i[pointer] * 3, cupti.find_function("cuptiSubscribe")).call(subscriber, nil, nil)
      data = Curium.profile { Stream.new.use { SFloat[1, 2] + 1 }.sum }.to_h
      rows = data[:kernels] + data[:transfers]
      puts data.values_at(:timing, :note).join(", ")
      p rows.map { _1[:name] }.sort, rows.all? { _1[:total_time] > 0 && _1[:location] }
      FFI::Function.new(:int, %i[pointer], cupti.find_function("cuptiUnsubscribe")).call(subscriber.read_pointer)
      puts Curium.profile { nil }.to_h[:timing]
    RUBY
  end

  on_gpu "events take over if CUPTI is missing", signatures: false do
    Dir.mktmpdir do |home|
      nvrtc = File.read("/proc/self/maps")[%r{/.*/libnvrtc\.so.*$}]
      Dir.mkdir("#{home}/lib64")
      FileUtils.ln_s(Dir.glob("#{File.dirname(nvrtc)}/libnvrtc*.so*"), "#{home}/lib64")
      table = output_of("puts Curium.profile { SFloat[1] + 1 }", "CUDA_HOME" => home)

      assert_match(/timed by events.*^a \+ 1 .*Fell back to events: libcupti.so.13 was not found; install/m, table)
    end
  end

  on_gpu "a profile that began on the CPU times a GPU by events", signatures: false do
    program = "puts Curium.profile { Curium.with_device('#{Curium.device}') { SFloat[1] + 1 } }"

    assert_match(/^a \+ 1 \[SFloat\] \[cuda:\d+\].*began on the CPU/m, output_of(program, "CURIUM_DEVICE" => "cpu"))
  end

  on_gpu "a fault of the GPU is raised, and the process ends quietly", signatures: false do
    assert_match(/ILLEGAL_ADDRESS/, output_of(<<~RUBY))
      fault = ElementwiseKernel.new("T x", "T y", "y = *reinterpret_cast<volatile T*>(8)")
      begin
        Curium.profile { fault.call(SFloat[1]) }
      rescue DeviceError => e
        puts e.message
      end
    RUBY
  end

  private

  def driver(function, *arguments)
    symbol = FFI::DynamicLibrary.open("libcuda.so.1", FFI::DynamicLibrary::RTLD_NOW).find_function(function)
    types = arguments.map { _1.is_a?(Integer) ? :long : :pointer }

    assert_equal 0, FFI::Function.new(:int, types, symbol).call(*arguments)
  end
end
