# frozen_string_literal: true

require_relative "../support/mock_machine_test_case"

# A library that is missing, too old or damaged breaks only what needs it, with an error that names the cure.
class MissingLibrariesTest < MockMachineTestCase
  DRIVER_CURE = "install the NVIDIA driver, version 535 or later"
  TOOLKIT_CURE = "install it in ROOT/loader, or set CUDA_HOME to a whole CUDA 13 toolkit"

  test "no driver" do
    link_real("loader", "libnvrtc")

    assert_falls_back "libcuda.so.1 was not found; #{DRIVER_CURE}", warns: File.exist?("/dev/nvidiactl")
  end

  test "an old driver, which lacks the newer functions" do
    link_real("loader", "libnvrtc")
    install("loader", "libcuda.so.1",
            "int cuInit() { return 0; } int cuDriverGetVersion(int* v) { *v = 12010; return 0; }")

    assert_falls_back "the NVIDIA driver is for CUDA 12.1, which is too old; #{DRIVER_CURE}"
  end

  test "the toolkit's stub in place of the driver" do
    link_real("loader", "libnvrtc")
    install("loader", "libcuda.so.1", "int cuInit() { return 34; } int cuDriverGetVersion() { return 34; }")

    assert_falls_back "libcuda.so.1 is the toolkit's stub; take its folder off LD_LIBRARY_PATH, and #{DRIVER_CURE}",
                      warns: File.exist?("/dev/nvidiactl")
  end

  test "no NVRTC but CUDA 11's, and then one that lacks a function" do
    real_toolkit
    install_driver
    install("loader", "libnvrtc.so.11")

    assert_falls_back "#{NVRTC} was not found; install the CUDA 13 toolkit, from NVIDIA, conda or pip " \
                      '(pip install "cuda-toolkit[all]==13.*"), or set CUDA_HOME to it'
    install("loader", NVRTC)

    assert_falls_back "ROOT/loader/#{NVRTC} has no function nvrtcAddNameExpression; install a newer one"
  end

  test "an NVRTC that is too old for the card, and a card that is too old" do
    install_gpu
    start = "NVRTC #{CUDA::NVRTC.nvrtcVersion.join('.')} does not compile for this GPU"

    assert_falls_back "#{start} (sm_990); install a newer CUDA toolkit", MOCK_ARCHITECTURE: 990
    assert_falls_back "this GPU is sm_70; Curium needs a newer card, sm_75 or later", MOCK_ARCHITECTURE: 70
  end

  test "no cuBLAS, and then an old one" do
    install_gpu

    assert_equal ["libcublas.so.13 was not found; #{TOOLKIT_CURE}"] * 2, linear_algebra_on("cuda:0")
    %w[libcublas.so.13 libcublasLt.so.13].each { install("loader", _1) }

    assert_equal ["ROOT/loader/libcublas.so.13 has no function cublasCreate_v2; install a newer one"] * 2,
                 linear_algebra_on("cuda:0")
  end

  test "no cuSOLVER, and then an old one" do
    install_gpu
    install_succeeding("libcublas.so.13", "cublas")

    %w[libcublasLt.so.13 libcusparse.so.12 libnvJitLink.so.13].each { install("loader", _1) }

    assert_equal ["[2, 2]", "libcusolver.so.12 was not found; #{TOOLKIT_CURE}"], linear_algebra_on("cuda:0")
    install("loader", "libcusolver.so.12")
    product, solver = linear_algebra_on("cuda:0")

    assert_equal "[2, 2]", product
    assert_match(%r{\AROOT/loader/libcusolver.so.12 has no function \w+; install a newer one\z}, solver)
  end

  test "no OpenBLAS, an old one and a damaged one" do
    cure = "install OpenBLAS (on Debian and Ubuntu, libopenblas0-pthread)"

    assert_equal ["libopenblas.so.0 was not found; #{cure}"] * 2, linear_algebra_on("cpu")
    install("loader", "libopenblas.so.0")
    linear_algebra_on("cpu").each { assert_match(/\Alibopenblas.so.0 has no function \w+; install a newer one\z/, _1) }
    File.write("#{@root}/loader/libopenblas.so.0", "")

    assert_equal ["libopenblas.so.0 does not load (ROOT/loader/libopenblas.so.0: file too short); #{cure}"] * 2,
                 linear_algebra_on("cpu")
  end

  test "no libzip" do
    outcomes = on_machine(<<~RUBY, CURIUM_DEVICE: "cpu").lines(chomp: true)
      %w[npz safetensors].each { |format| attempt { Curium.save("#{@root}/a.\#{format}", a: Int8[1]) } }
    RUBY

    assert_equal ["libzip.so.5 was not found; .npz files need libzip (on Debian and Ubuntu, libzip4 or libzip5)",
                  "nil"], outcomes
    assert_equal ["a.safetensors"], Dir.children(@root).grep(/\Aa\.|tmp/)
  end

  private

  def assert_falls_back(reason, warns: true, **settings)
    expected = [*("curium: using the CPU, because #{reason}" if warns), '["cpu", 6.0]',
                "there is no device cuda:0: #{reason}", "1"]

    assert_equal expected, on_machine(<<~RUBY, **settings).lines(chomp: true)
      p [Curium.device.to_s, DFloat[1, 2, 3].sum]
      attempt { DFloat[1].to("cuda") }
      p Curium.devices.size
    RUBY
  end

  # What a product and a factorisation give. Other work must go on after them.
  def linear_algebra_on(device)
    *outcomes, rest = on_machine(<<~RUBY, CURIUM_DEVICE: device).lines(chomp: true)
      a = DFloat[[2, 1], [1, 2]]
      attempt { a.dot(a).shape }
      attempt { Linalg.cholesky(a).shape }
      p [(a + 1).evaluate.shape, a.to_a]
    RUBY

    assert_equal "[[2, 2], [[2.0, 1.0], [1.0, 2.0]]]", rest
    outcomes
  end
end
