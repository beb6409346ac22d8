# frozen_string_literal: true

# Times raw calls against the same functions from a bare attach_function, and fails if one costs more than BAR extra.
# The calls are those that do least, so that the difference can be seen. Without a GPU, some are left out.
#
#   bin/run bench/raw_calls.rb

require "curium"

BAR = 5e-7
CALLS = 2000
ROUNDS = 41

include Curium::CUDA # rubocop:disable Style/MixinUsage -- the calls are to read as a user's would

# The libraries are those that the raw calls have loaded.
def bare(library, name, parameters)
  Module.new.extend(FFI::Library).tap do |functions|
    functions.ffi_lib File.read("/proc/self/maps")[%r{/.*/#{library}\.so.*$}]
    functions.attach_function :call, name, parameters, :int
  end
end

def seconds(&call)
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  CALLS.times(&call)
  (Process.clock_gettime(Process::CLOCK_MONOTONIC) - started) / CALLS
ensure
  Driver.cuCtxSynchronize unless Curium.device.cpu?
end

def median(values) = values.sort[values.size / 2]

# The two take turns, so that a change in the machine's speed falls on both.
# @return [Float] the extra seconds
def compare(title, bare_call, raw_call, rounds: ROUNDS)
  rounds = Array.new(rounds) { [seconds(&bare_call), seconds(&raw_call)] }
  extra = median(rounds.map { |bare, raw| raw - bare })
  puts title.ljust(42) + [*rounds.transpose.map { median(_1) }, extra].map { format("%8.2f", _1 * 1e6) }.join
  extra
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

puts "#{Curium.device}; median µs a call".ljust(42) + %w[bare raw extra].map { _1.rjust(8) }.join
calls = Curium.device.cpu? ? without_context : without_context.merge(queries, launches, empty_products)
missed = calls.select { |title, pair| compare(title, *pair) > BAR }
compare_conversions unless Curium.device.cpu?
abort "more than #{BAR * 1e6} µs extra: #{missed.keys.join('; ')}" if missed.any?
