# frozen_string_literal: true

require "curium"
require_relative "rbcuda/dev_array"
require_relative "rbcuda/forwarder"
require_relative "rbcuda/legacy_blas"

# The names and conventions of the rbcuda gem, over Curium::CUDA. docs/compat/rbcuda.md lists them.
module RbCUDA
  # The release of the gem that this stands for.
  VERSION = "0.1.0"

  # The driver API.
  module CUDA
    extend Forwarder.all(:Driver)

    # CUDA 13 has only a later version, with one more parameter.
    def self.cuCtxCreate_v2(flags, device) = cuCtxCreate(nil, flags, device)
  end

  # The runtime API.
  module Runtime
    extend Forwarder.all(:Runtime)

    class << self
      # @param shape [Array<Integer>] rows and columns
      # @return [Dev_Array]
      def cudaMalloc(shape) = Dev_Array.new(shape)

      def cudaFree(array) = array.is_a?(Dev_Array) ? array.free.then { true } : super

      # @param count [Integer] of elements
      # @return [Array<Float>, nil] a new Array for a copy to the host, whose +destination+ is ignored
      def cudaMemcpy(destination, source, count, kind)
        if kind == :cudaMemcpyDefault
          kind = destination.is_a?(Dev_Array) ? :cudaMemcpyHostToDevice : :cudaMemcpyDeviceToHost
        end
        case kind
        when :cudaMemcpyHostToDevice, :cudaMemcpyDeviceToDevice then on_device(destination).write(source, count)
        when :cudaMemcpyDeviceToHost then on_device(source).read(count)
        else raise ArgumentError, "cudaMemcpy: #{kind.inspect} is not a kind of copy to or from the device"
        end
      end

      # CUDA 13 has these under their later names alone.
      def cudaThreadSynchronize = cudaDeviceSynchronize
      def cudaThreadExit = cudaDeviceReset
      def cudaThreadGetLimit(limit) = cudaDeviceGetLimit(limit)
      def cudaThreadSetLimit(limit, value) = cudaDeviceSetLimit(limit, value)
      def cudaThreadGetCacheConfig = cudaDeviceGetCacheConfig
      def cudaThreadSetCacheConfig(config) = cudaDeviceSetCacheConfig(config)

      private

      def on_device(array)
        array.is_a?(Dev_Array) ? array : raise(TypeError, "cudaMemcpy: expected a Dev_Array, not #{array.class}")
      end
    end
  end

  # cuBLAS with handles.
  module CuBLAS_v2
    extend Forwarder.all(:CuBLAS)

    # @return [Hash{String => Float}] the four numbers as the rotation leaves them
    def self.cublasDrotg_v2(handle, a, b, c, s)
      numbers = { "a" => [a], "b" => [b], "c" => [c], "s" => [s] }
      super(handle, *numbers.values)
      numbers.transform_values { _1.first.to_f }
    end
  end

  # cuBLAS without handles.
  module CuBLAS
    extend LegacyBLAS
  end

  # cuBLASXt.
  module CuBLASXT
    extend Forwarder.all(:CuBLAS, /\AcublasXt/)
  end

  # cuSOLVER.
  module CuSolver
    extend Forwarder.all(:CuSolver)
  end

  # cuRAND.
  module CuRand
    extend Forwarder.all(:CuRand)
  end

  # Marks the part of a program that an external profiler is to record.
  module Profiler
    extend Forwarder.all(:Runtime, /\AcudaProfiler/)

    # CUDA 13 dropped it, so it does nothing.
    def self.cudaProfilerInitialize(_config_file, _output_file, _output_mode) = true
  end
end
