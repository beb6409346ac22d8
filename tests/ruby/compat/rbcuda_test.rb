# frozen_string_literal: true

require_relative "../support/cuda_test"
require "curium/compat/rbcuda"

class RbCudaTest < CudaTest
  CUDA = RbCUDA::CUDA
  Memory = RbCUDA::Runtime
  BLAS = RbCUDA::CuBLAS_v2
  Solver = RbCUDA::CuSolver

  test "it loads only when it is asked for" do
    assert_equal "nil", output_of("print defined?(RbCUDA).inspect")
  end

  test "cudaProfilerInitialize is accepted, and writes nothing" do
    Dir.mktmpdir do |folder|
      assert RbCUDA::Profiler.cudaProfilerInitialize("", "#{folder}/profile.csv", :cudaCSV)
      assert_empty Dir.children(folder)
    end
  end

  test "a handle is an object of the gem's class, and a failure raises" do
    generator = require_library { RbCUDA::CuRand.curandCreateGeneratorHost(:CURAND_RNG_PSEUDO_DEFAULT) }

    assert_instance_of RbCUDA::CuRandGenerator, generator
    assert_same true, RbCUDA::CuRand.curandSetPseudoRandomGeneratorSeed(generator, 7)
    assert_error(Error, /TYPE_ERROR/) { RbCUDA::CuRand.curandSetQuasiRandomGeneratorDimensions(generator, 2) }
    assert_raises(ArgumentError) { RbCUDA::CuRand.curandDestroyGenerator }
    RbCUDA::CuRand.curandDestroyGenerator(generator)
  end

  test "an enum is a String, on its way in too" do
    assert_equal("no error", require_library { Memory.cudaGetErrorString("cudaSuccess") })
    assert_match(/\Acuda[A-Z]/, Memory.cudaPeekAtLastError)
  end

  test "the first cuBLAS has no function that takes its handle away" do
    assert_equal [:cublasDgemm], %i[cublasCreate cublasDestroy cublasDgemm] & RbCUDA::CuBLAS.methods
  end

  test "cudaMalloc takes a shape" do
    [8, [], [2, -1], [2.5, 1]].each { |shape| assert_error(ArgumentError, /a shape/) { Memory.cudaMalloc(shape) } }
  end

  on_gpu "a program finds the device and its name" do
    assert_match(/\A#<RbCUDA::RbCuDevice:0x\h+>\n#{Driver.cuDeviceGetName(100, 0)}\n32\n\z/, output_of(<<~RUBY))
      require "curium/compat/rbcuda"
      RbCUDA::CUDA.cuInit(0)
      device = RbCUDA::CUDA.cuDeviceGet(0)
      puts device
      puts RbCUDA::CUDA.cuDeviceGetName(100, device)
      puts RbCUDA::CUDA.cuDeviceGetAttribute(0, :CU_DEVICE_ATTRIBUTE_WARP_SIZE, device)
    RUBY
  end

  on_gpu "cudaMemcpy counts elements, and returns a new Array" do
    array = upload([1, 2, 3, 4])
    Memory.cudaMemcpy(array, upload([7, 8]), 1, :cudaMemcpyDeviceToDevice)
    given = []

    assert_equal [[7.0, 2.0, 3.0], []], [Memory.cudaMemcpy(given, array, 3, :cudaMemcpyDeviceToHost), given]
    assert_error(ArgumentError, /5 elements, since there are 4/) { Memory.cudaMemcpy([], array, 5, :cudaMemcpyDefault) }
    assert_error(ArgumentError, /2 elements.* there are 1/) { Memory.cudaMemcpy(array, [1], 2, :cudaMemcpyDefault) }
    Memory.cudaFree(array)
    assert_error(UnallocatedError, /freed/) { download(array) }
  end

  on_gpu "cuBLAS multiplies column-major matrices, between the profiler's marks" do
    handle = later(BLAS.cublasCreate_v2, BLAS, :cublasDestroy_v2)
    a, b, c = [[12, 21, -61, 48], [-15, 41, 30, 7], [0] * 4].map { upload(_1) }
    RbCUDA::Profiler.cudaProfilerStart
    BLAS.cublasDgemm_v2(handle, :CUBLAS_OP_N, :CUBLAS_OP_N, 2, 2, 2, 1, a, 2, b, 2, 0, c, 2)
    RbCUDA::Profiler.cudaProfilerStop

    assert_equal [-2681, 1653, -67, 966], download(c)
    assert_equal [33, 3], [BLAS.cublasDasum_v2(handle, 2, a, 1), BLAS.cublasIdamax_v2(handle, 4, a, 1)]
    assert_close [5, 0.8, 0.6], BLAS.cublasDrotg_v2(handle, 4, 3, 0, 0).values_at("a", "c", "s"), 1e-12
  end

  on_gpu "the first cuBLAS takes letters and no handle" do
    a, b, c = [[1, 3, 2, 4], [5, 7, 6, 8], [0] * 4].map { upload(_1) }
    RbCUDA::CuBLAS.cublasInit
    RbCUDA::CuBLAS.cublasDgemm("T", "n", 2, 2, 2, 1, a, 2, b, 2, 0, c, 2)
    RbCUDA::CuBLAS.cublasDtrmm("L", "U", "N", "N", 2, 2, 1, a, 2, b, 2)

    assert_equal [[26, 38, 30, 44], [19, 28, 22, 32]], [download(c), download(b)]
    assert_equal 30, RbCUDA::CuBLAS.cublasDdot(4, a, 1, a, 1)
  ensure
    RbCUDA::CuBLAS.cublasShutdown
  end

  on_gpu "cuSOLVER returns what the gem took numbers for" do
    handle = later(Solver.cusolverDnCreate, Solver, :cusolverDnDestroy)
    a, b, singular, pivots = [[2, 1, 1, 3], [4, 7], [1, 2, 2, 4], [0, 0]].map { upload(_1) }
    work = upload([0] * Solver.cusolverDnDgetrf_bufferSize(handle, 2, 2, a, 2, 0))

    assert_equal([2, 0], [singular, a].map { Solver.cusolverDnDgetrf(handle, 2, 2, _1, 2, work, pivots, 0) })
    Solver.cusolverDnDgetrs(handle, :CUBLAS_OP_N, 2, 1, a, 2, pivots, b, 2, 0)

    assert_close [1, 2], download(b), 1e-12
  end

  on_gpu "cuSOLVER takes a job as a String" do
    handle = later(Solver.cusolverDnCreate, Solver, :cusolverDnDestroy)
    size = Solver.cusolverDnDgesvd_bufferSize(handle, 2, 2, 0)
    a, values, u, vt, work = [[0, 3, 4, 0], [0, 0], [0] * 4, [0] * 4, [0] * size].map { upload(_1) }

    assert_equal 0, Solver.cusolverDnDgesvd(handle, "A", "A", 2, 2, a, 2, values, u, 2, vt, 2, work, size, 0.0, 0)
    assert_close [4, 3], download(values), 1e-12
  end

  on_gpu "cuRAND fills a Dev_Array" do
    random = RbCUDA::CuRand
    generator = later(random.curandCreateGenerator(:CURAND_RNG_QUASI_SOBOL64), random, :curandDestroyGenerator)
    numbers = upload([9] * 4)
    random.curandGenerateUniformDouble(generator, numbers, 4)

    assert_close [0, 0.5, 0.75, 0.25], download(numbers), 1e-9, floor: 1
  end

  on_gpu "a kernel is launched on Dev_Arrays, in a context of the program's own" do
    image = compile('extern "C" __global__ void twice(double* a) { a[blockIdx.x] *= 2; }',
                    Driver.cuDeviceComputeCapability(Curium.device.index).join)
    context = later(CUDA.cuCtxCreate_v2(0, CUDA.cuDeviceGet(Curium.device.index)), CUDA, :cuCtxDestroy_v2)
    array = upload([1, 2, 3])
    twice = CUDA.cuModuleGetFunction(CUDA.cuModuleLoadData(image), "twice")
    CUDA.cuLaunchKernel(twice, 3, 1, 1, 1, 1, 1, 0, 0, [array], 0)

    assert_equal [[2, 4, 6], context], [download(array), CUDA.cuCtxGetCurrent]
    assert_equal "cudaFuncCachePreferNone", Memory.cudaThreadGetCacheConfig
  end

  private

  def upload(values)
    array = later(Memory.cudaMalloc([values.size, 1]), Memory, :cudaFree)
    array.tap { Memory.cudaMemcpy(array, values, values.size, :cudaMemcpyHostToDevice) }
  end

  def download(array) = Memory.cudaMemcpy([], array, array.size, :cudaMemcpyDeviceToHost)
end
