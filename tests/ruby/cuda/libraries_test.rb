# frozen_string_literal: true

require_relative "../support/cuda_test"

# Each library at work, from raw calls alone.
class CudaLibrariesTest < CudaTest
  on_gpu "the driver and the runtime describe the same device" do
    device = Driver.cuDeviceGet(Curium.device.index)
    properties = Runtime.cudaGetDeviceProperties(device)

    assert_equal properties[:name], Driver.cuDeviceGetName(100, device)
    assert_equal properties[:uuid][:bytes], Driver.cuDeviceGetUuid(device)[:bytes]
    assert_equal properties[:totalGlobalMem], Driver.cuDeviceTotalMem(device)
    assert_equal 32, Driver.cuDeviceGetAttribute(:CU_DEVICE_ATTRIBUTE_WARP_SIZE, device)
    assert_error(Error, "cuDeviceGet: invalid device ordinal (CUDA_ERROR_INVALID_DEVICE)") { Driver.cuDeviceGet(99) }
    assert_error(Error, "cudaMalloc: out of memory (cudaErrorMemoryAllocation)") { Runtime.cudaMalloc(2**50) }
    assert_equal %i[cudaErrorMemoryAllocation cudaSuccess], Array.new(2) { Runtime.cudaGetLastError }
  end

  on_gpu "a module is loaded and launched, as in C" do
    x, y = [[1, 2, 3], [10, 20, 30]].map do |values|
      later(Driver.cuMemAlloc(12), Driver, :cuMemFree).tap { Driver.cuMemcpyHtoD(_1, values.pack("f*"), 12) }
    end
    values = { float: [2], uint64: [x, y], int: [3] }.flat_map do |type, numbers|
      numbers.map { |number| FFI::MemoryPointer.new(type).tap { _1.put(type, 0, number) } }
    end
    list = FFI::MemoryPointer.new(:pointer, 4).write_array_of_pointer(values)
    axpy = kernel("axpy")
    on_new_thread { Driver.cuLaunchKernel(axpy, 1, 1, 1, 32, 1, 1, 0, nil, list, nil) }

    assert_equal [12, 24, 36], download(y, "f", 3)
  end

  on_gpu "the runtime launches a library's kernel" do
    library = later(Runtime.cudaLibraryLoadData(cubin, nil, nil, 0, nil, nil, 0), Runtime, :cudaLibraryUnload)
    y = upload([10, 20, 30], "f")
    axpy = Runtime.cudaLibraryGetKernel(library, "axpy")
    Runtime.cudaLaunchKernel(axpy, 1, [3], [2.0, upload([1, 2, 3], "f"), y, 3], 0, nil)
    on_new_thread { launch(axpy, nil, 1.0, y, y, 2, threads: 3) }

    assert_equal [24, 48, 36], download(y, "f", 3)
  end

  on_gpu "a graph is captured and replayed" do
    axpy = kernel("axpy")
    x = upload([1, 2], "f")
    y = upload([0, 0], "f")
    stream = lone_stream
    Driver.cuCtxSynchronize
    Driver.cuStreamBeginCapture(stream, :CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)
    [1.0, 10.0].each { launch(axpy, stream, _1, x, y, 2, threads: 2) }
    graph = later(Driver.cuStreamEndCapture(stream), Driver, :cuGraphDestroy)
    replay = later(Driver.cuGraphInstantiate(graph, 0), Driver, :cuGraphExecDestroy)
    3.times { on_new_thread { Driver.cuGraphLaunch(replay, stream) } }
    on_new_thread { Runtime.cudaStreamSynchronize(stream) }

    assert_equal [33, 66], download(y, "f", 2)
    assert_equal [:CU_GRAPH_NODE_TYPE_KERNEL] * 2, Driver.cuGraphGetNodes(graph).map { Driver.cuGraphNodeGetType(_1) }
    assert_equal Driver.cuGraphGetRootNodes(graph), Driver.cuGraphGetEdges(graph).first
    assert_empty Driver.cuGraphGetNodes(later(Driver.cuGraphCreate(0), Driver, :cuGraphDestroy))
  end

  on_gpu "cublasDgemm multiplies column-major matrices" do
    a, b, c = [[1, 3, 2, 4], [5, 7, 6, 8], [1, 1, 1, 1]].map { upload(_1, "d") }
    handle = cublas
    on_new_thread { CuBLAS.cublasDgemm(handle, :CUBLAS_OP_N, :CUBLAS_OP_N, 2, 2, 2, 2.0, a, 2, b, 2, -1, c, 2) }

    assert_equal [37, 85, 43, 99], download(c, "d", 4)
    600.times { CuBLAS.cublasDaxpy(handle, 1, _1 + 0.5, a, 1, c, 1) }

    assert_equal [37 + 180_000], download(c, "d", 1)
    assert_equal [70.0, 4], [CuBLAS.cublasDdot(handle, 4, a, 1, b, 1), CuBLAS.cublasIdamax(handle, 4, a, 1)]
  end

  on_gpu "cuSOLVER solves by LU" do
    solver = later(CuSolver.cusolverDnCreate, CuSolver, :cusolverDnDestroy)
    a = upload([2, -3, -2, 1, -1, 1, -1, 2, 2], "d")
    b = upload([8, -11, -3], "d")
    pivots = upload([0, 0, 0], "l")
    info = upload([-1], "l")
    work = upload([0] * CuSolver.cusolverDnDgetrf_bufferSize(solver, 3, 3, a, 3), "d")
    CuSolver.cusolverDnDgetrf(solver, 3, 3, a, 3, work, pivots, info)
    CuSolver.cusolverDnDgetrs(solver, :CUBLAS_OP_N, 3, 1, a, 3, pivots, b, 3, info)

    assert_equal [0], download(info, "l", 1)
    assert_close [2, 3, -1], download(b, "d", 3), 1e-12
  end

  on_gpu "cuRAND draws Sobol's sequence" do
    generator = later(CuRand.curandCreateGenerator(:CURAND_RNG_QUASI_SOBOL32), CuRand, :curandDestroyGenerator)
    numbers = upload([9] * 8, "L")
    on_new_thread { CuRand.curandGenerate(generator, numbers, 8) }

    assert_equal [0, 4, 6, 2, 3, 7, 5, 1].map { _1 << 29 }, download(numbers, "L", 8)
  end

  on_gpu "cuFFT transforms a ramp" do
    plan = later(CuFFT.cufftPlanMany(1, [4], nil, 1, 0, nil, 1, 0, :CUFFT_D2Z, 1), CuFFT, :cufftDestroy)
    spectrum = upload([0] * 6, "d")
    ramp = upload([1, 2, 3, 4], "d")
    on_new_thread { CuFFT.cufftExecD2Z(plan, ramp, spectrum) }

    assert_close [10, 0, -2, 2, -2, 0], download(spectrum, "d", 6), 1e-12, floor: 1
  end

  on_gpu "cuSPARSE multiplies a sparse matrix by a vector" do
    sparse = later(CuSparse.cusparseCreate, CuSparse, :cusparseDestroy)
    parts = [upload([0, 2, 3], "l"), upload([0, 2, 1], "l"), upload([1, 2, 3], "d")]
    matrix = CuSparse.cusparseCreateCsr(2, 3, 3, *parts, *[:CUSPARSE_INDEX_32I] * 2, 0, :CUDA_R_64F)
    result = upload([1, 1], "d")
    x, y = [[3, upload([4, 5, 6], "d")], [2, result]].map do |size, values|
      later(CuSparse.cusparseCreateDnVec(size, values, :CUDA_R_64F), CuSparse, :cusparseDestroyDnVec)
    end
    product = [sparse, :CUSPARSE_OPERATION_NON_TRANSPOSE, 1, later(matrix, CuSparse, :cusparseDestroySpMat), x, 0.5, y,
               :CUDA_R_64F, :CUSPARSE_SPMV_ALG_DEFAULT]
    CuSparse.cusparseSpMV(*product, upload([0] * (CuSparse.cusparseSpMV_bufferSize(*product) + 1), "C"))

    assert_equal [16.5, 15.5], download(result, "d", 2)
  end

  on_gpu "NCCL reduces over one rank" do
    ENV["NCCL_SOCKET_IFNAME"] = "lo"
    ENV["NCCL_IB_DISABLE"] = "1"
    require_library { NCCL.ncclGetVersion }
    communicator = later(NCCL.ncclCommInitRank(1, NCCL.ncclGetUniqueId, 0), NCCL, :ncclCommDestroy)
    sum = upload([0, 0, 0], "f")
    NCCL.ncclAllReduce(upload([1, 2, 3], "f"), sum, 3, :ncclFloat, :ncclSum, communicator, nil)

    assert_equal [1, 2, 3], download(sum, "f", 3)
    assert_equal 1, NCCL.ncclCommCount(communicator)
    check_group(communicator)
  end

  on_gpu "CUPTI knows the current context's device" do
    require_library { CUPTI.cuptiGetVersion }

    assert_equal Curium.device.index, CUPTI.cuptiGetDeviceId(Driver.cuCtxGetCurrent)
    assert_equal "cuInit", CUPTI.cuptiGetCallbackName(:CUPTI_CB_DOMAIN_DRIVER_API, :CUPTI_DRIVER_TRACE_CBID_cuInit)
  end

  private

  # A group's work is started, and so must be ordered, when the group is closed.
  def check_group(communicator)
    stream = lone_stream
    sum = Int32.zeros(2)
    launch(kernel("late_copy"), stream, upload([0], "l"), upload([0], "l"), LONG_WAIT)
    NCCL.ncclGroupStart
    NCCL.ncclAllReduce(Int32[4, 5], sum, 2, :ncclInt32, :ncclSum, communicator, stream)
    NCCL.ncclGroupEnd

    assert_equal [4, 5], sum.to_a
  end

  def upload(values, directive)
    bytes = values.pack("#{directive}*")
    later(Runtime.cudaMalloc(bytes.size), Runtime, :cudaFree).tap do |pointer|
      Runtime.cudaMemcpy(pointer, bytes, bytes.size, :cudaMemcpyHostToDevice)
    end
  end

  def download(pointer, directive, count)
    bytes = Array.new(count, 0).pack("#{directive}*")
    Driver.cuMemcpyDtoH(bytes, pointer, bytes.size)
    bytes.unpack("#{directive}*")
  end
end
