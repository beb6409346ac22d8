# frozen_string_literal: true

require_relative "../support/cuda_test"

# Curium's arrays as the arguments of raw calls.
class CudaArraysTest < CudaTest
  NO_TRANSPOSE = %i[CUBLAS_OP_N CUBLAS_OP_N].freeze

  on_gpu "a pending array is evaluated, and what was computed from it before keeps its value" do
    y = DFloat.new(3).seq + 1
    before = y * 10
    CuBLAS.cublasDaxpy(cublas, 3, 2, DFloat.new(3).seq(0, 2).freeze, 1, y, 1)

    assert_equal [[1, 6, 11], [10, 20, 30]], [y.to_a, before.to_a]
  end

  on_gpu "numbers serve for half, complex and untyped scalars" do
    handle = cublas
    half = HFloat[1]
    CuBLAS.cublasHgemm(handle, *NO_TRANSPOSE, 1, 1, 1, 0.5, HFloat[3], 1, HFloat[4], 1, 2, half, 1)
    complex = SComplex[Complex(1, 2)]
    CuBLAS.cublasCscal(handle, 1, Complex(0, 1), complex, 1)
    mixed = SFloat[1]
    CuBLAS.cublasGemmEx(handle, *NO_TRANSPOSE, 1, 1, 1, 0.5, BFloat[3], :CUDA_R_16BF, 1, BFloat[4], :CUDA_R_16BF, 1,
                        3, mixed, :CUDA_R_32F, 1, :CUBLAS_COMPUTE_32F, :CUBLAS_GEMM_DEFAULT)

    assert_equal [8, Complex(-2, 1), 9], [half[0], complex[0], mixed[0]]
    assert_equal Complex(3, -4), CuBLAS.cublasCdotu(handle, 1, complex, 1, complex, 1)
    assert_equal 9, CuBLAS.cublasNrm2Ex(handle, 1, mixed, :CUDA_R_32F, 1, :CUDA_R_32F, :CUDA_R_32F)
  end

  on_gpu "a batch is an Array of arrays" do
    results = [DFloat.new(1), DFloat.new(1)]
    CuBLAS.cublasDgemmBatched(cublas, *NO_TRANSPOSE, 1, 1, 1, 1, [DFloat[2], DFloat[3]], 1, [DFloat[5], DFloat[7]], 1,
                              0, results, 1, 2)

    assert_equal [[10], [21]], results.map(&:to_a)
  end

  on_gpu "cuBLASLt takes CPU arrays for its scalars, and cuBLASXt for its matrices" do
    light = later(CuBLAS.cublasLtCreate, CuBLAS, :cublasLtDestroy)
    product = CuBLAS.cublasLtMatmulDescCreate(:CUBLAS_COMPUTE_64F, :CUDA_R_64F)
    later(product, CuBLAS, :cublasLtMatmulDescDestroy)
    layout = later(CuBLAS.cublasLtMatrixLayoutCreate(:CUDA_R_64F, 2, 2, 2), CuBLAS, :cublasLtMatrixLayoutDestroy)
    one, zero, host = [[1], [0], [0] * 4].map { DFloat.cast(_1).to("cpu") }
    a = DFloat[1, 3, 2, 4]
    c = DFloat.zeros(4)
    CuBLAS.cublasLtMatmul(light, product, one, a, layout, a, layout, zero, c, layout, c, layout, nil, nil, 0, nil)
    spread = later(CuBLAS.cublasXtCreate, CuBLAS, :cublasXtDestroy)
    CuBLAS.cublasXtDeviceSelect(spread, 1, [Curium.device.index])
    CuBLAS.cublasXtDgemm(spread, *NO_TRANSPOSE, 2, 2, 2, 2, a.to("cpu"), 2, a, 2, 0, host, 2)

    assert_equal [[7, 15, 10, 22], [14, 30, 20, 44]], [c.to_a, host.to_a]
  end

  on_gpu "a complex number is passed by value" do
    solver = later(CuSolver.cusolverSpCreate, CuSolver, :cusolverSpDestroy)
    general = later(CuSparse.cusparseCreateMatDescr, CuSparse, :cusparseDestroyMatDescr)
    diagonal = [2, 2, general, [Complex(1, 1), Complex(1, -1)], [0, 1, 2], [0, 1]]
    value = CuSolver.cusolverSpZcsreigvsiHost(solver, *diagonal, Complex(1, -0.9), [1, 1], 100, 1e-12, [0, 0])

    assert_in_delta 0, (value - Complex(1, -1)).abs, 1e-6
  end

  on_gpu "scalars follow the handle's pointer mode" do
    handle = cublas
    x = DFloat[3, 4]
    norm = DFloat.new(1)
    assert_error(DeviceError, /alpha: expected the host's memory/) { CuBLAS.cublasDscal(handle, 2, x, x, 1) }
    CuBLAS.cublasSetPointerMode(handle, :CUBLAS_POINTER_MODE_DEVICE)
    CuBLAS.cublasDnrm2(handle, 2, x, 1, norm)
    CuBLAS.cublasDscal(handle, 2, norm, x, 1)

    assert_equal [15, 20], x.to_a
    assert_error(TypeError, /alpha: .*not a number/) { CuBLAS.cublasDscal(handle, 2, 2.0, x.data_pointer, 1) }
    assert_error(ArgumentError, /result: .*pointer mode/) { CuBLAS.cublasDnrm2(handle, 2, x.data_pointer, 1) }
  end

  on_gpu "an array that would be misread, or freed twice, is refused" do
    assert_error(TypeError, /values: expected an array of Curium::DFloat, not an array of Curium::SFloat/) do
      CuSparse.cusparseCreateDnVec(1, SFloat[1], :CUDA_R_64F)
    end
    assert_error(UnallocatedError, /srcDevice: .*freed/) { Driver.cuMemcpyDtoH(+"1234", Int32[1].free, 4) }
    assert_error(DeviceError, /dstHost: expected the host's memory/) { Driver.cuMemcpyDtoH(Int32[1], Int32[1], 4) }
    assert_error(FrozenError, /dstDevice/) { Driver.cuMemsetD32(Int32[1].freeze, 0, 1) }
    assert_error(TypeError, /its own free/) { Runtime.cudaFree(Int32[1]) }
    assert_error(TypeError, /its own free/) { Driver.cuMemFree(Int32[1]) }
  end

  on_gpu "a kernel's arguments are checked against its parameters" do
    axpy = kernel("axpy")
    y = SFloat[1]

    assert_error(RangeError, /argument 3: 4294967296 is not in/) { launch(axpy, nil, 1.0, y, y, 2**32) }
    assert_error(TypeError, /argument 0: the kernel takes 4 bytes here, not 8/) { launch(axpy, nil, y, y, y, 1) }
    assert_error(ArgumentError, /has only 4 parameters/) { launch(axpy, nil, 1.0, y, y, 1, 1) }
    assert_error(Error, /CUDA_ERROR_INVALID_VALUE/) { launch(axpy, nil, 1.0, y, y) }
  end

  on_gpu "a struct, or a Hash of its fields, may point to arrays" do
    corner = Int32.new(2, 2)
    Driver.cuMemcpy2D(srcMemoryType: :CU_MEMORYTYPE_DEVICE, srcDevice: Int32.new(3, 3).seq, srcPitch: 12, Height: 2,
                      dstMemoryType: :CU_MEMORYTYPE_DEVICE, dstDevice: corner, dstPitch: 8, WidthInBytes: 8)

    assert_equal [[0, 1], [3, 4]], corner.to_a
  end

  on_gpu "a String in a struct gets what the call writes" do
    bytes = ("\0" * 8).b
    source = later(Driver.cuMemAlloc(8), Driver, :cuMemFree)
    Driver.cuMemcpyHtoD(source, "12345678", 8)
    copy = Driver::CUDA_MEMCPY2D.new(srcMemoryType: :CU_MEMORYTYPE_DEVICE, srcDevice: source, srcPitch: 8, Height: 1,
                                     dstMemoryType: :CU_MEMORYTYPE_HOST, dstHost: bytes, dstPitch: 8, WidthInBytes: 8)
    Driver.cuMemcpy2D(copy)

    assert_equal "12345678", bytes
  end

  on_gpu "a copy from a String is refused only while it would be captured" do
    stream = lone_stream
    target = Int32[0]
    late_copy = kernel("late_copy")
    captured(stream, Int32[7]) do |source|
      launch(late_copy, stream, source, target, 0)
      assert_error(TypeError, /String's copy is gone/) { Driver.cuMemcpyHtoDAsync(target, "1234", 4, stream) }
    end
    Driver.cuMemcpyHtoDAsync(target, [5].pack("l"), 4, stream)

    assert_equal [5], target.to_a
  end

  on_gpu "work on another stream follows Curium's, and Curium's follows it" do
    late_copy = kernel("late_copy")
    [lone_stream, Stream.new, Driver::CU_STREAM_PER_THREAD, nil].each do |stream|
      first, second, third = [7, 0, 0].map { Int32[_1] }
      launch(late_copy, Stream.current, first, second, LONG_WAIT)
      launch(late_copy, stream, second, third, LONG_WAIT / 4)

      assert_equal [7], third.to_a
    end
  end

  on_gpu "a handle's stream and a launch's configuration are ordered too" do
    late_copy = kernel("late_copy")
    handle = cublas
    CuBLAS.cublasSetStream(handle, lone_stream)
    first, second, third, fourth = [7.0, 0, 0, 0].map { SFloat[_1] }
    CuBLAS.cublasScopy(handle, 1, second, 1, third, 1) # the first call loads a kernel, which waits for all streams
    launch(late_copy, Stream.current, first, second, LONG_WAIT)
    CuBLAS.cublasScopy(handle, 1, second, 1, third, 1)
    one = %i[gridDimX gridDimY gridDimZ blockDimX blockDimY blockDimZ].to_h { [_1, 1] }
    Driver.cuLaunchKernelEx({ **one, hStream: lone_stream }, late_copy, [third, fourth, LONG_WAIT / 4], nil)

    assert_equal [7], fourth.to_a
  end

  on_gpu "a graph keeps the arrays that it captured, and its launch is ordered" do
    late_copy = kernel("late_copy")
    stream = lone_stream
    target = Int32[0]
    replay = captured(stream, Int32[7]) { launch(late_copy, stream, _1, target, LONG_WAIT) }
    GC.start
    Array.new(50) { Int32[9] }
    Driver.cuGraphLaunch(replay, stream)

    assert_equal [7], target.to_a
  end

  on_gpu "arrays that are collected during a capture leave it whole", signatures: false do
    late_copy = kernel("late_copy")
    stream = lone_stream
    target = Int32[0]
    dead = Array.new(50) { Int32[9] }
    grown = growth do
      replay = captured(stream, Int32[7]) do |source|
        collect(dead)
        launch(late_copy, stream, source, target, 0)
      end
      Driver.cuGraphLaunch(replay, stream)
    end

    assert_equal [7], target.to_a
    assert_operator grown[:live_bytes], :<, 0
  end

  on_gpu "a descriptor keeps its arrays until they are replaced", signatures: false do
    vector = CuSparse.cusparseCreateDnVec(2**18, SFloat.ones(2**18), :CUDA_R_32F)
    later(vector, CuSparse, :cusparseDestroyDnVec)
    GC.start
    grown = growth do
      20.times { CuSparse.cusparseDnVecSetValues(vector, SFloat.new(2**18).fill(_1)) }
      GC.start
    end
    Array.new(4) { SFloat.zeros(2**18).evaluate }
    first = +"1234"
    Driver.cuMemcpyDtoH(first, CuSparse.cusparseDnVecGetValues(vector), 4)

    assert_equal 19, first.unpack1("f")
    assert_operator grown[:live_bytes], :<, 5 * (2**20)
  end

  on_gpu "a new thread, and a new process, get the primary context" do
    primary = Driver.cuCtxGetCurrent
    device = Curium.device
    calls = [-> { Driver.cuCtxGetCurrent }, -> { Driver.cuStreamGetCtx(nil) }]

    assert_equal([primary] * 2, calls.map { on_new_thread(&_1) })
    assert_equal primary, Driver.cuStreamGetCtx(Stream.current)
    assert_equal "0 true", output_of("print CUDA::Driver.cuDeviceGet(0), ' ', CUDA::Driver.cuMemAlloc(8).positive?")
    Driver.cuCtxSetCurrent(nil)

    assert_equal device.index, Driver.cuCtxGetDevice
  end

  on_gpu "a handle and its arrays may be used on a new thread" do
    handle = cublas
    x = DFloat[3, 4]

    assert_equal(5, on_new_thread { CuBLAS.cublasDnrm2(handle, 2, x, 1) })
  end

  on_gpu "a context that the user has made stays current", signatures: false do
    array = Int32[7]
    dead = Array.new(50) { Int32[9] }
    own = Driver.cuCtxCreate(nil, 0, Curium.device.index)
    collect(dead)
    bytes = +"1234"
    Curium.with_device(array.device) { Driver.cuMemcpyDtoH(bytes, array, 4) }

    assert_equal [7, own], [bytes.unpack1("l"), Driver.cuCtxGetCurrent]
  ensure
    Driver.cuCtxDestroy(own) if own
  end

  on_gpu "a wait releases the GVL, and a query does not raise" do
    stream = lone_stream
    launch(kernel("late_copy"), stream, Int32[0], Int32[0], 3 * LONG_WAIT)

    assert_equal :CUDA_ERROR_NOT_READY, Driver.cuStreamQuery(stream)
    waiter = Thread.new { Driver.cuStreamSynchronize(stream) }
    Thread.pass until waiter.stop?

    assert_equal "sleep", waiter.status
    assert_equal [:CUDA_SUCCESS] * 2, [waiter.value, Driver.cuStreamQuery(stream)]
  end

  on_gpu "a stream calls back into Ruby while the host waits for it" do
    seen = []
    stream = lone_stream
    callback = FFI::Function.new(:void, [:pointer]) { seen << _1.address }
    Driver.cuLaunchHostFunc(stream, callback, 42)
    Driver.cuStreamSynchronize(stream)

    assert_equal [42], seen
  end

  private

  def collect(arrays) = arrays.clear.then { GC.start }

  def captured(stream, array)
    Driver.cuStreamBeginCapture(stream, :CU_STREAM_CAPTURE_MODE_GLOBAL)
    begin
      yield array
    ensure
      graph = Driver.cuStreamEndCapture(stream)
    end
    later(Driver.cuGraphInstantiate(graph, 0), Driver, :cuGraphExecDestroy).tap { Driver.cuGraphDestroy(graph) }
  end
end
