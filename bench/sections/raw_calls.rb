# frozen_string_literal: true

# Raw calls beside the same functions from a bare attach_function. They are those that do least, so that the
# difference can be seen. Without a GPU, some are left out.

CALLS = Settings.scaled(2000, 100)
ROUNDS = 41
TABLE = Report.table("Microseconds for a call, in the median round", "Call", "Bare", "Raw", "Extra")

include Curium::CUDA # rubocop:disable Style/MixinUsage -- the calls are to read as a user's would

# The libraries are those that the raw calls have loaded.
def bare(library, name, parameters)
  Module.new.extend(FFI::Library).tap do |functions|
    functions.ffi_lib File.read("/proc/self/maps")[%r{/.*/#{library}\.so.*$}]
    functions.attach_function :call, name, parameters, :int
  end
end

# The wait for the device is left out, and comes afterwards.
def microseconds(&call)
  started = Clock.now
  CALLS.times(&call)
  (Clock.now - started) * 1e6 / CALLS
ensure
  Driver.cuCtxSynchronize unless Curium.device.cpu?
end

# @return [Float] the extra microseconds
def compare(title, bare_call, raw_call, rounds: ROUNDS)
  bare, raw = Clock.in_turns(rounds, -> { microseconds(&bare_call) }, -> { microseconds(&raw_call) })
  extra = Clock::Times.new(raw.all.zip(bare.all).map { |more, less| more - less }).median
  extra.tap { TABLE.add(title, bare.median, raw.median, extra) }
end

def without_context
  number = FFI::MemoryPointer.new(:int)
  CuBLAS.cublasGetProperty(:MAJOR_VERSION)
  property = bare("libcublas", :cublasGetProperty, %i[int pointer])
  { "cublasGetProperty" => [proc { property.call(0, number) },
                            proc { CuBLAS.cublasGetProperty(:MAJOR_VERSION, number) }],
    "cublasGetProperty, output returned" => [proc { number.read_int if property.call(0, number) },
                                             proc { CuBLAS.cublasGetProperty(:MAJOR_VERSION) }] }
end

def queries
  Driver.cuCtxGetDevice
  number = FFI::MemoryPointer.new(:int)
  device = bare("libcuda", :cuCtxGetDevice, %i[pointer])
  attribute = bare("libcuda", :cuDeviceGetAttribute, %i[pointer int int])
  { "cuCtxGetDevice" => [proc { device.call(number) }, proc { Driver.cuCtxGetDevice(number) }],
    "cuDeviceGetAttribute, output returned" => [
      proc { number.read_int if attribute.call(number, 10, 0) },
      proc { Driver.cuDeviceGetAttribute(:CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0) }
    ] }
end

def launches
  image = Driver.cuModuleLoadData(".version 8.0\n.target sm_75\n.address_size 64\n.entry nothing() { ret; }")
  kernel = Driver.cuModuleGetFunction(image, "nothing")
  stream = Driver.cuStreamCreate(0)
  launch = bare("libcuda", :cuLaunchKernel, [:pointer, *[:uint] * 7, *[:pointer] * 3])
  { "cuLaunchKernel" => [proc { launch.call(kernel, 1, 1, 1, 1, 1, 1, 0, stream, nil, nil) },
                         proc { Driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, nil, nil) }] }
end

def empty_products
  handle = CuBLAS.cublasCreate
  a = Runtime.cudaMalloc(8)
  alpha, beta = Array.new(2) { FFI::MemoryPointer.new(:double) }
  gemm = bare("libcublas", :cublasDgemm_v2,
              %i[pointer int int int int int pointer pointer int pointer int pointer pointer int])
  { "cublasDgemm" => [
      proc { gemm.call(handle, 0, 0, 0, 0, 0, alpha, a, 1, a, 1, beta, a, 1) },
      proc { CuBLAS.cublasDgemm(handle, :CUBLAS_OP_N, :CUBLAS_OP_N, 0, 0, 0, alpha, a, 1, a, 1, beta, a, 1) }
    ],
    "cublasDgemm, numbers for alpha and beta" => [
      proc { gemm.call(handle, 0, 0, 0, 0, 0, alpha.write_double(0.3), a, 1, a, 1, beta.write_double(0.0), a, 1) },
      proc { CuBLAS.cublasDgemm(handle, :CUBLAS_OP_N, :CUBLAS_OP_N, 0, 0, 0, 0.3, a, 1, a, 1, 0.0, a, 1) }
    ] }
end

# These make a copy of a number, or export an array, in each call. They have no bar.
def compare_conversions
  handle = CuBLAS.cublasCreate
  x = Curium::DFloat[1]
  scal = bare("libcublas", :cublasDscal_v2, %i[pointer int pointer pointer int])
  alpha = FFI::MemoryPointer.new(:double)
  compare("cublasDscal, a new number for each alpha", proc { scal.call(handle, 0, alpha.write_double(_1), nil, 1) },
          proc { CuBLAS.cublasDscal(handle, 0, _1, nil, 1) })
  compare("cublasDscal, an array for data_pointer", proc { scal.call(handle, 0, alpha, x.data_pointer, 1) },
          proc { CuBLAS.cublasDscal(handle, 0, alpha, x, 1) })
  CuBLAS.cublasSetStream(handle, Driver.cuStreamCreate(0))
  compare("cublasDscal, an array on another stream", proc { scal.call(handle, 0, alpha, x.data_pointer, 1) },
          proc { CuBLAS.cublasDscal(handle, 0, alpha, x, 1) }, rounds: 3)
end

calls = Curium.device.cpu? ? without_context : without_context.merge(queries, launches, empty_products)
Report.bar("each call's extra time", calls.to_h { |title, pair| [title, compare(title, *pair)] }, " µs", at_most: 0.5)
compare_conversions unless Curium.device.cpu?
