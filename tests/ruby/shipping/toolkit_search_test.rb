# frozen_string_literal: true

require_relative "../support/mock_machine_test_case"

class ToolkitSearchTest < MockMachineTestCase
  WHEELS = "nvidia/cu13/lib"
  PACKAGES = "lib/python3.12/site-packages/#{WHEELS}".freeze

  test "the first place that has NVRTC is the toolkit" do
    settings = { CUDA_HOME: "ROOT/cuda", CONDA_PREFIX: "ROOT/conda", PYTHONPATH: "relative:ROOT/target",
                 VIRTUAL_ENV: "ROOT/venv", PATH: "ROOT/none:ROOT/python/bin" }
    places = %W[cuda/lib64 cuda/lib loader conda/lib target/#{WHEELS} venv/#{PACKAGES} conda/#{PACKAGES}
                home/.local/#{PACKAGES} python/lib/python3/dist-packages/#{WHEELS}]
    places.each { install(_1, NVRTC) }
    install("python/bin", "python3")

    places.each do |place|
      assert_equal ["ROOT/#{place}/#{NVRTC}"], found(NVRTC, **settings)
      File.delete("#{@root}/#{place}/#{NVRTC}")
    end
    assert_match(/\A#{NVRTC} was not found; install the CUDA 13 toolkit, .*pip install .* set CUDA_HOME to it\z/o,
                 found(NVRTC, **settings).first)
  end

  test "the toolkit in /usr/local/cuda needs no setting, and comes before conda's" do
    skip "no toolkit in /usr/local/cuda" unless File.exist?("/usr/local/cuda/lib64/#{NVRTC}")
    install("conda/lib", NVRTC)

    assert_equal [File.join(File.realpath("/usr/local/cuda/lib64"), NVRTC)],
                 found(NVRTC, VISIBLE: "/", CONDA_PREFIX: "ROOT/conda", LD_LIBRARY_PATH: "")
  end

  test "a toolkit of CUDA 11, or with a damaged NVRTC, is passed over" do
    install("cuda/lib64", "libnvrtc.so.11")
    install("conda/lib", NVRTC)
    File.write("#{@root}/conda/lib/#{NVRTC}", "")
    settings = { CUDA_HOME: "ROOT/cuda", CONDA_PREFIX: "ROOT/conda", VIRTUAL_ENV: "ROOT/venv" }

    assert_match(%r{\AROOT/conda/lib/#{NVRTC} does not load \(.*too short\); install it in}o,
                 found(NVRTC, **settings)[0])
    install("venv/#{PACKAGES}", NVRTC)

    assert_equal ["ROOT/venv/#{PACKAGES}/#{NVRTC}"], found(NVRTC, **settings)
  end

  test "what a library is linked to comes from its own toolkit, whatever the loader has" do
    %w[cuda/lib64 loader].each { install_solver(_1) }
    install("cuda/lib64", "libnvrtc-builtins.so.13.0")
    loaded = on_machine(<<~RUBY, CUDA_HOME: "ROOT/cuda").lines(chomp: true)
      (CUDA::CuSolver.cusolverDnCreate rescue nil)
      (CUDA::NVRTC.nvrtcVersion rescue nil)
      puts File.read("/proc/self/maps").scan(%r{/.*/lib(?:nv|cu(?!rium)).*}).uniq
    RUBY

    assert_equal Dir.children("#{@root}/cuda/lib64").map { "ROOT/cuda/lib64/#{_1}" }.sort, loaded.sort
  end

  test "what the toolkit lacks is not taken from another, and the cure suits its installer" do
    install_solver("loader")
    FileUtils.mkdir_p("#{@root}/conda/conda-meta")
    { "cuda/lib64" => "", "conda/lib" => " (conda install libcusparse)",
      "pip/#{WHEELS}" => " (pip install nvidia-cusparse)" }.each do |folder, how|
      install_solver(folder)
      File.delete("#{@root}/#{folder}/libcusparse.so.12")
      cure = "install it in ROOT/#{folder}#{how}, or set CUDA_HOME to a whole CUDA 13 toolkit"

      assert_equal ["libcusparse.so.12 was not found; #{cure}", "ROOT/#{folder}/libcublas.so.13"],
                   found("libcusolver.so.12", "libcublas.so.13", CUDA_HOME: "ROOT/#{File.dirname(folder)}")
    end
  end

  test "a toolkit that the loader finds is one folder too" do
    install("loader", NVRTC)
    install("other", "libcurand.so.10")

    assert_match(%r{\Alibcurand.so.10 was not found; install it in ROOT/loader,},
                 found("libcurand.so.10", LD_LIBRARY_PATH: "ROOT/loader:ROOT/other").first)
  end

  test "CUPTI and NCCL are found where NVIDIA's installer and pip put them" do
    install("cuda/targets/x86_64-linux/lib", NVRTC)
    File.symlink("targets/x86_64-linux/lib", "#{@root}/cuda/lib64")
    install("cuda/extras/CUPTI/lib64", "libcupti.so.13")
    install("target/#{WHEELS}", NVRTC)
    install("target/nvidia/nccl/lib", "libnccl.so.2")

    assert_match(%r{\AROOT/cuda/.*extras/CUPTI/lib64/libcupti}, found("libcupti.so.13", CUDA_HOME: "ROOT/cuda").first)
    assert_match(%r{\AROOT/target/.*nccl/lib/libnccl}, found("libnccl.so.2", PYTHONPATH: "ROOT/target").first)
  end

  test "NCCL and cuDNN, which ship apart from the toolkit, are also taken from the loader and from pip" do
    install("cuda/lib", NVRTC)
    install("loader", "libnccl.so.2")
    install("target/nvidia/cudnn/lib", "libcudnn.so.9")
    install("cuda/lib", "libcublasLt.so.13")
    settings = { CUDA_HOME: "ROOT/cuda", PYTHONPATH: "ROOT/target" }

    assert_equal ["ROOT/loader/libnccl.so.2"], found("libnccl.so.2", **settings)
    assert_equal "ROOT/target/nvidia/cudnn/lib/libcudnn.so.9", found("libcudnn.so.9", **settings).first
  end

  test "the real NVRTC compiles from a folder of wheels, with no help from the loader" do
    link_real("venv/#{PACKAGES}", "libnvrtc")

    assert_equal "true\n", on_machine(<<~RUBY, VIRTUAL_ENV: "ROOT/venv")
      program = CUDA::NVRTC.nvrtcCreateProgram("__global__ void f(float* x) { *x = sinf(*x); }", "f.cu", 0, nil, nil)
      CUDA::NVRTC.nvrtcCompileProgram(program, 1, ["-arch=sm_75"])
      p CUDA::NVRTC.nvrtcGetCUBIN(program).start_with?("\\x7FELF")
    RUBY
  end

  private

  def install_solver(folder)
    links = { NVRTC => [], "libnvJitLink.so.13" => [], "libcublasLt.so.13" => [],
              "libcublas.so.13" => ["libcublasLt.so.13"], "libcusparse.so.12" => ["libnvJitLink.so.13"],
              "libcusolver.so.12" => %w[libcublas.so.13 libcusparse.so.12 libcublasLt.so.13 libnvJitLink.so.13] }
    links.each { |soname, linked| install(folder, soname, "", "-Wl,-rpath,$ORIGIN", *linked.map { built(_1, "") }) }
  end
end
