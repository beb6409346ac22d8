# frozen_string_literal: true

require_relative "../support/mock_machine_test_case"

# CUDA 12's toolkits, and the drivers that came with them.
class Cuda12Test < MockMachineTestCase
  DRIVER_535 = 12_020
  OLD_NVRTC = "libnvrtc.so.12"
  WHEELS = "venv/lib/python3.12/site-packages/nvidia"

  test "CUDA 13 is preferred, unless CUDA_HOME has 12 or the driver cannot run 13" do
    { "cuda/lib64" => OLD_NVRTC, "loader" => OLD_NVRTC, "conda/lib" => NVRTC }.each { install(*_1) }
    chosen = ->(**settings) { found("libnvrtc.so", CONDA_PREFIX: "ROOT/conda", **settings).first }
    install_driver

    assert_equal "ROOT/conda/lib/#{NVRTC}", chosen.call
    assert_equal "ROOT/cuda/lib64/#{OLD_NVRTC}", chosen.call(CUDA_HOME: "ROOT/cuda")
    install_driver(DRIVER_535)

    assert_equal "ROOT/loader/#{OLD_NVRTC}", chosen.call(CUDA_HOME: "ROOT/conda")
  end

  test "a driver that cannot run the only toolkit asks for one that it can" do
    real_toolkit
    install("loader", NVRTC)
    install_driver(DRIVER_535)

    assert_equal "curium: using the CPU, because #{OLD_NVRTC} was not found; this NVIDIA driver cannot run CUDA 13, " \
                 "so install the CUDA 12 toolkit, from NVIDIA, conda or pip " \
                 "(pip install \"cuda-toolkit[all]==12.*\"), or set CUDA_HOME to it\ncpu\n",
                 on_machine("puts Curium.device")
  end

  test "each of pip's wheels is found in its own folder, and none of CUDA 13's" do
    { "cuda_nvrtc" => OLD_NVRTC, "cufft" => "libcufft.so.11", "cu13" => "libcurand.so.10" }.each do |wheel, soname|
      install("#{WHEELS}/#{wheel}/lib", soname)
    end
    fft, random, versioned = found("libcufft.so", "libcurand.so", "libcufft.so.12", VIRTUAL_ENV: "ROOT/venv")

    assert_equal "ROOT/#{WHEELS}/cufft/lib/libcufft.so.11", fft
    assert_equal "libcurand.so.10 was not found; install it in ROOT/#{WHEELS} (pip install nvidia-curand-cu12), " \
                 "or set CUDA_HOME to a whole CUDA 12 toolkit", random
    assert_match(/\Alibcufft.so.12 was not found/, versioned)
  end

  test "a raw call that the release lacks, or would misread, raises and says so" do
    install_driver(DRIVER_535)
    install("loader", OLD_NVRTC, "int nvrtcVersion(int* major, int* minor) { *major = 12; *minor = 8; return 0; }")
    install_succeeding("libcudart.so.12", "runtime")

    assert_equal <<~TEXT, on_machine(<<~RUBY, CURIUM_DEVICE: "cpu")
      :cudaSuccess
      cudaChooseDevice: its cudaDeviceProp differs in CUDA 12.8, which is installed; this call needs CUDA 13
      cudaGraphGetEdges: its parameters differ in CUDA 12.8, which is installed; this call needs CUDA 13
      cuCtxRecordEvent: the installed libcuda.so.1 has no function cuCtxRecordEvent
      nvrtcGetPCHCreateStatus: the installed libnvrtc.so.12 has no function nvrtcGetPCHCreateStatus
    TEXT
      attempt { CUDA::Runtime.cudaDeviceSynchronize }
      attempt { CUDA::Runtime.cudaChooseDevice({}) }
      attempt { CUDA::Runtime.cudaGraphGetEdges(nil) }
      attempt { CUDA::Driver.cuCtxRecordEvent(nil, nil) }
      attempt { CUDA::NVRTC.nvrtcGetPCHCreateStatus(nil) }
    RUBY
  end

  test "driver 535 runs arrays, long sorts, streams, graphs and programs, with none of CUDA 13's code" do
    install_old_gpu

    assert_equal <<~TEXT, on_machine(<<~RUBY, CURIUM_KERNELS: "generic")
      ["cuda:0", true]
      [4194304]
      [["f", "g"], "synchronized"]
    TEXT
      a = SFloat[1, 2]
      p [(a + 1).evaluate.device.to_s, Curium.stats[:compiles] > 0]
      p Int8.from_binary("\\0" * 2**22).sort.evaluate.shape
      Stream.new.use { (a + 1).evaluate }
      Curium.synchronize
      program = Program.new('extern "C" __global__ void f(float* x, int n) {} __global__ void g(double) {}')
      p [program.kernel_names, "synchronized"]
    RUBY
  end

  test "NVRTC 12.2 compiles the rare cases of arithmetic, for operands with a constant part" do
    install_old_gpu

    assert_equal "true\n", on_machine(<<~RUBY, MOCK_ARCHITECTURE: "90", CURIUM_KERNELS: "compiled")
      [[DComplex, DFloat], [SComplex, SFloat]].each do |complex, real|
        z, x = [complex, real].map { _1.from_binary("\\0" * 64) }
        x = x[0...z.size]
        [z / x, x / z, z * x, 1 / x, NMath.tan(x) + NMath.sin(x)].each(&:evaluate)
      end
      p Curium.stats[:compiles] >= 10
    RUBY
  end

  test "driver 535 replays a graph and times events" do
    install_old_gpu

    assert_equal "graph\n0.25\n", on_machine(<<~RUBY).lines.last(2).join
      a = SFloat[[1, 2], [3, 4]]
      step = Curium.compile { |x| x.sum(axis: 0).cumsum + 1 }
      4.times { step.call(a) }
      start, finish = Array.new(2) { Curium::Event.new.record }
      p finish.seconds_since(start)
    RUBY
  end

  test "only eig needs a cuSOLVER that has cusolverDnXgeev" do
    install_old_gpu
    install_succeeding("libcublas.so.12", "cublas")
    install_succeeding("libcusolver.so.11", "cusolver", without: %w[cusolverDnXgeev cusolverDnXgeev_bufferSize])
    %w[libcublasLt.so.12 libcusparse.so.12 libnvJitLink.so.12].each { install("loader", _1) }

    assert_match(/\A\[2, 2\]\n.*no cusolverDnXgeev; install CUDA 12.6 Update 2 or later, or move/, on_machine(<<~RUBY))
      a = DFloat[[2, 1], [1, 2]]
      attempt { Linalg.qr(a).first.evaluate.shape }
      attempt { Linalg.eigvals(a) }
    RUBY
  end

  private

  # CURIUM_TEST_NVRTC_12 is the folder of a real libnvrtc.so.12.
  def install_old_gpu
    real_toolkit
    folder = ENV.fetch("CURIUM_TEST_NVRTC_12") { skip "CURIUM_TEST_NVRTC_12 is not set" }
    install_driver(DRIVER_535)
    FileUtils.ln_s(Dir.glob("#{folder}/libnvrtc*.so.*"), "#{@root}/loader")
  end
end
