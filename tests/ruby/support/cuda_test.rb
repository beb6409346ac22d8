# frozen_string_literal: true

require_relative "../test_helper"

# The base of the tests of the raw bindings, whose modules go by their short names in it.
class CudaTest < CuriumTest
  include CUDA

  Error = CUDA::Error

  KERNELS = <<~CUDA
    extern "C" __global__ void axpy(float a, const float* x, float* y, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) y[i] += a * x[i];
    }

    extern "C" __global__ void late_copy(const int* from, int* to, long long cycles) {
      for (const long long start = clock64(); clock64() - start < cycles;) {}
      *to = *(const volatile int*)from;
    }
  CUDA

  # About a tenth of a second.
  LONG_WAIT = 200_000_000

  # Skips the test unless the library that the block calls is installed.
  def require_library
    yield
  rescue Error => e
    raise if ENV["CURIUM_REQUIRE_GPU"] == "1" || !e.message.include?("was not found")

    skip e.message
  end

  # @return [String] a cubin
  def compile(source, architecture)
    program = NVRTC.nvrtcCreateProgram(source, "test.cu", 0, nil, nil)
    NVRTC.nvrtcCompileProgram(program, 1, ["-arch=sm_#{architecture}"])
    NVRTC.nvrtcGetCUBIN(program)
  ensure
    NVRTC.nvrtcDestroyProgram(program) if program
  end

  def cubin = compile(KERNELS, Driver.cuDeviceComputeCapability(Driver.cuCtxGetDevice).join)

  # @return [FFI::Pointer] one of KERNELS, in the current context
  def kernel(name) = Driver.cuModuleGetFunction(later(Driver.cuModuleLoadData(cubin), Driver, :cuModuleUnload), name)

  def launch(kernel, stream, *arguments, threads: 1)
    Driver.cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, stream, arguments, nil)
  end

  # A stream that CUDA does not order with any other.
  def lone_stream = later(Driver.cuStreamCreate(:CU_STREAM_NON_BLOCKING), Driver, :cuStreamDestroy)

  # Ruby gives a new thread a native one that it has used before, so the context is taken away.
  def on_new_thread(&block)
    device = Curium.device
    Thread.new { Driver.cuCtxSetCurrent(nil) && Curium.with_device(device, &block) }.value
  end

  def cublas = later(CuBLAS.cublasCreate, CuBLAS, :cublasDestroy)

  # Has a handle destroyed once the test is over.
  def later(handle, library, function) = handle.tap { (@owned ||= []) << [library, function, handle] }

  def teardown
    @owned&.reverse_each { |library, function, handle| library.public_send(function, handle) }
  end
end
