# frozen_string_literal: true

require_relative "../support/cuda_test"

# The conventions of a call, shown on functions that need no GPU.
class CudaConventionsTest < CudaTest
  def setup = require_library { NVRTC.nvrtcVersion }

  test "require loads none of it, and a module opens no library" do
    assert_equal "0 0", output_of(<<~RUBY, "CURIUM_DEVICE" => "cpu")
      print $LOADED_FEATURES.grep(%r{curium/cuda}).size, " "
      CUDA::CuBLAS::CUBLAS_OP_T
      print File.read("/proc/self/maps").scan(/libcublas|libcuda/).size
    RUBY
  end

  test "a program that includes it keeps its own names" do
    assert_equal "[Table, Context, Types] 13", output_of(<<~RUBY, "CURIUM_DEVICE" => "cpu")
      include CUDA
      class Table; def initialize; end; end
      class Context; end
      module Types; end
      print [Table, Context, Types], " ", NVRTC.nvrtcVersion.first
    RUBY
  end

  test "outputs that are left out are returned, and the whole call returns its status" do
    major, minor = Array.new(2) { FFI::MemoryPointer.new(:int) }

    assert_equal :NVRTC_SUCCESS, NVRTC.nvrtcVersion(major, minor)
    assert_equal [13, minor.read_int], NVRTC.nvrtcVersion
    assert_equal 13, major.read_int
    assert_equal 13, CuBLAS.cublasGetProperty(:MAJOR_VERSION)
  end

  test "lists and texts come with their own lengths" do
    architectures = NVRTC.nvrtcGetSupportedArchs

    assert_equal NVRTC.nvrtcGetNumSupportedArchs, architectures.size
    assert_includes architectures, 90
    assert_equal "\x7FELF".b, compile(KERNELS, 90)[0, 4]
    assert_operator compile(KERNELS, 90).size, :>, 1000
  end

  test "a failure names the function, the status and its text" do
    program = later(NVRTC.nvrtcCreateProgram("größe;", "bad.cu", 0, nil, nil), NVRTC, :nvrtcDestroyProgram)
    error = assert_raises(Error) { NVRTC.nvrtcCompileProgram(program, 0, []) }

    assert_equal [:nvrtcCompileProgram, :NVRTC_ERROR_COMPILATION, 6], [error.function, error.status, error.code]
    assert_match(/bad\.cu.*größe/m, NVRTC.nvrtcGetProgramLog(program))
    assert_error(Error, "cublasGetProperty: an unsupported value or parameter was passed to the function " \
                        "(CUBLAS_STATUS_INVALID_VALUE)") { CuBLAS.cublasGetProperty(77) }
    assert_error(Error, "curandCreateGeneratorHost: type error (CURAND_STATUS_TYPE_ERROR)") do
      CuRand.curandCreateGeneratorHost(77)
    end
  end

  test "an Array that is given for text gets its bytes" do
    program = later(NVRTC.nvrtcCreateProgram("oops;", "bad.cu", 0, nil, nil), NVRTC, :nvrtcDestroyProgram)
    assert_raises(Error) { NVRTC.nvrtcCompileProgram(program, 0, []) }
    NVRTC.nvrtcGetProgramLog(program, log = [0] * NVRTC.nvrtcGetProgramLogSize(program))

    assert_equal [*NVRTC.nvrtcGetProgramLog(program).bytes, 0], log
  end

  test "a function or a library that is not installed raises when it is called" do
    Dir.mktmpdir do |home|
      Dir.mkdir("#{home}/lib64")
      %w[libnvrtc.so.13 libcurand.so.10].each { File.symlink(loaded("libnvrtc.so"), "#{home}/lib64/#{_1}") }

      assert_equal <<~TEXT, output_of(<<~RUBY, "CUDA_HOME" => home, "CURIUM_DEVICE" => "cpu")
        curandGetVersion: the installed libcurand.so.10 has no function curandGetVersion
        cufftGetVersion: libcufft.so.12 was not found; install it in #{File.realpath(home)}/lib64, or set CUDA_HOME to a whole CUDA 13 toolkit
      TEXT
        [CUDA::CuRand.method(:curandGetVersion), CUDA::CuFFT.method(:cufftGetVersion)].each do |function|
          function.call
        rescue CUDA::Error => e
          puts e.message
        end
      RUBY
    end
  end

  test "a name without its version is the function that the header means" do
    assert_error(TypeError, /cublasHandle_t handle/) { CuBLAS.cublasSdot(*Array.new(6, 1.5)) }
    assert_error(TypeError, /\AcublasSdot_64: int64 n: expected an Integer/) { CuBLAS.cublasSdot_64(nil, *[1.5] * 5) }
    assert_error(Error, /\AcublasGetVersion_v2: /) { CuBLAS.cublasGetVersion_v2(nil, nil) }
  end

  test "enums go in as Symbols or numbers, and come out as Symbols" do
    description = later(CuSparse.cusparseCreateMatDescr, CuSparse, :cusparseDestroyMatDescr)
    CuSparse.cusparseSetMatType(description, :CUSPARSE_MATRIX_TYPE_HERMITIAN)
    CuSparse.cusparseSetMatIndexBase(description, CuSparse::CUSPARSE_INDEX_BASE_ONE)

    assert_equal :CUSPARSE_MATRIX_TYPE_HERMITIAN, CuSparse.cusparseGetMatType(description)
    assert_equal :CUSPARSE_INDEX_BASE_ONE, CuSparse.cusparseGetMatIndexBase(description)
    assert_error(ArgumentError, /cusparseIndexBase_t has no :CUSPARSE_FILL_MODE_LOWER; it has :CUSPARSE_INDEX_BASE_/) do
      CuSparse.cusparseSetMatIndexBase(description, :CUSPARSE_FILL_MODE_LOWER)
    end
  end

  test "a name in upper case is a constant, and one in lower case is a method" do
    assert_equal [1, 2], [Driver::CU_STREAM_NON_BLOCKING, Runtime.cudaMemcpyDeviceToHost]
    assert_equal FFI::Pointer.new(2), Driver::CU_STREAM_PER_THREAD
    assert_equal 700, Driver::CUresult[:CUDA_ERROR_ILLEGAL_ADDRESS]
    assert_equal 13, Class.new { include CUDA::NVRTC }.new.nvrtcVersion.first
  end

  test "integers are not wrapped or truncated" do
    generator = host_generator
    [0, (2**62) + 1, (2**64) - 1].each { CuRand.curandSetPseudoRandomGeneratorSeed(generator, _1) }

    [-1, 2**64].each do |seed|
      assert_error(RangeError, "uint64 seed: #{seed} is not in 0..18446744073709551615") do
        CuRand.curandSetPseudoRandomGeneratorSeed(generator, seed)
      end
    end
    assert_error(RangeError, /int32 x: 2147483648 is not in/) { Runtime.cudaCreateChannelDesc(2**31, 0, 0, 0, 0) }
    assert_error(RangeError, /y: -2147483649 is not in/) { Runtime.cudaCreateChannelDesc(0, -1 - (2**31), 0, 0, 0) }
    assert_equal [-2**31, (2**31) - 1], Runtime.cudaCreateChannelDesc(-2**31, (2**31) - 1, 0, 0, 0).values.first(2)
    assert_error(RangeError, /4294967296 is not in/) { CuBLAS.cublasGetProperty(2**32) }
    [2.9, nil, "1", true, false].each do |value|
      assert_error(TypeError, "expected an Integer, not #{value.inspect}") do
        Runtime.cudaCreateChannelDesc(value, 0, 0, 0, 0)
      end
    end
  end

  test "a wrong number of arguments is refused with the declaration" do
    assert_error(ArgumentError, "nvrtcVersion(int32* major, int32* minor) takes 2 arguments, or 0 without major and " \
                                "minor, not 1") { NVRTC.nvrtcVersion(nil) }
  end

  on_cpu "an array, a String or an Array serves for the host's memory" do
    array = DFloat.new(4)
    string = ("\0" * 32).b
    twin = string.dup
    list = [0.0] * 4
    [array, string, list].each { CuRand.curandGenerateUniformDouble(host_generator, _1, 4) }

    assert_equal 4, list.uniq.count { _1.between?(0, 1) }
    assert_equal [list, list], [array.to_a, string.unpack("d*")]
    assert_equal "\0" * 32, twin
  end

  test "a number is refused for the host's memory that C writes to" do
    memory = FFI::MemoryPointer.new(:float, 4)

    [memory.address, 1.5].each do |number|
      assert_error(TypeError, /outputPtr: C may write here/) { CuRand.curandGenerateUniform(host_generator, number, 4) }
    end
  end

  on_cpu "an array of another type, with gaps, or frozen is refused" do
    generate = ->(array) { CuRand.curandGenerateUniform(host_generator, array, 2) }

    assert_error(TypeError, "curandGenerateUniform: float* outputPtr: expected an array of Curium::SFloat, not an " \
                            "array of Curium::DFloat") { generate[DFloat.zeros(2)] }
    assert_error(ArgumentError, /outputPtr: .*contiguous/) { generate[SFloat.zeros(4)[(0..).step(2)]] }
    assert_error(FrozenError, /outputPtr: cannot write to a frozen/) { generate[SFloat.zeros(2).freeze] }
  end

  on_cpu "what was computed from an array before a call keeps its value" do
    array = SFloat.ones(4).evaluate
    doubled = array * 2
    CuRand.curandGenerateUniform(host_generator, array[2..], 2)

    assert_equal [2.0] * 4, doubled.to_a
    assert_equal [true, true, false, false], array.to_a.map { _1 >= 1 }
  end

  on_cpu "an array on the CPU is refused where a GPU reads" do
    assert_error(DeviceError, /const float\* x: expected a GPU's memory, not an array on cpu/) do
      CuBLAS.cublasSnrm2(nil, 1, SFloat[1], 1)
    end
  end

  on_cpu "the scalars of a GEMM are real or complex, as its result is" do
    gemm = lambda do |scalar, type|
      matrix = [nil, type, 1]
      CuBLAS.cublasGemmEx(nil, 0, 0, 1, 1, 1, scalar, *matrix, *matrix, scalar, *matrix, :CUBLAS_COMPUTE_32F, -1)
    end

    assert_error(Error, /NOT_INITIALIZED/) { gemm[SFloat[1], :CUDA_R_16F] }
    assert_error(Error, /NOT_INITIALIZED/) { gemm[SComplex[1], :CUDA_C_32F] }
    assert_error(TypeError, /alpha: expected an array of Curium::SComplex/) { gemm[SFloat[1], :CUDA_C_32F] }
    assert_error(TypeError, /alpha: expected a real number/) { gemm[Complex(1, 2), :CUDA_R_32F] }
  end

  test "a String is refused where CUDA would go on using its copy" do
    assert_error(TypeError, /cudaHostRegister: .*String's copy is gone/) { Runtime.cudaHostRegister(+"1234", 4, 0) }
    assert_error(TypeError, /cudaGraphHostNodeSetParams: .*String's copy is gone/) do
      Runtime.cudaGraphHostNodeSetParams(nil, Runtime.cudaHostNodeParams.new(userData: "1234"))
    end
  end

  test "the factors that cusolverRfSetupHost reads are not outputs" do
    assert_error(ArgumentError, /given 10, expected 16/) { CuSolver.cusolverRfSetupHost(*[0] * 10) }
  end

  on_cpu "a group keeps the arrays of its calls on the default stream", signatures: false do
    ordering = Curium.const_get(:RawCalls)::Ordering
    alive = ObjectSpace::WeakMap.new
    ordering.open_group
    20.times { |index| ordering.around(nil, [alive[index] = Int32[index]]) { nil } }
    GC.start

    assert_equal 20, alive.values.size
  ensure
    ordering.close_group
  end

  test "a number, or a String with a null byte, is refused as text" do
    assert_error(TypeError, /src: expected a String, not 7/) { NVRTC.nvrtcCreateProgram(7, "", 0, nil, nil) }
    assert_error(ArgumentError, /const char\* src: .*null byte/) { NVRTC.nvrtcCreateProgram("a\0b", "", 0, nil, nil) }
  end

  test "a half scalar does not make the next call choose its context anew" do
    entered = Thread.new do
      Thread.current[:curium_context] = true
      assert_raises(Error) { CuBLAS.cublasHgemm(nil, 0, 0, 1, 1, 1, 2.375, nil, 1, nil, 1, 0, nil, 1) }
      Thread.current[:curium_context]
    end

    assert entered.value
  end

  test "threads that make a first call at once all get its result" do
    assert_equal "[13]", output_of(<<~RUBY, "CURIUM_DEVICE" => "cpu")
      $VERBOSE = true
      print Array.new(8) { Thread.new { CUDA::NVRTC.nvrtcVersion.first } }.map(&:value).uniq
    RUBY
  end

  # On a busy machine, a compile may be over before this thread runs again.
  test "a compile releases the GVL" do
    assert(20.times.any? { status_during_compile == "sleep" })
  end

  private

  def status_during_compile
    program = later(NVRTC.nvrtcCreateProgram(KERNELS, "test.cu", 0, nil, nil), NVRTC, :nvrtcDestroyProgram)
    compiler = Thread.new { NVRTC.nvrtcCompileProgram(program, 0, nil) }
    Thread.pass until compiler.stop?
    compiler.status.tap { compiler.join }
  end

  def host_generator
    later(CuRand.curandCreateGeneratorHost(:CURAND_RNG_PSEUDO_PHILOX4_32_10), CuRand, :curandDestroyGenerator)
  end

  def loaded(library) = File.read("/proc/self/maps")[%r{/.*/#{library}.*$}]
end
