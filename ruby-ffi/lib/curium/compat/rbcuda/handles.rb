# frozen_string_literal: true

# The classes that the gem wraps CUDA's handles in.
module RbCUDA
  # What a call has made, to be given to later ones.
  class Handle
    # @return [FFI::Pointer, Integer] what Curium::CUDA takes for it
    attr_reader :value

    def initialize(value)
      @value = value
    end

    def ==(other) = other.instance_of?(self.class) && other.value == value
  end

  # By the C type.
  HANDLES = {
    "CUdevice" => :RbCuDevice, "CUcontext" => :RbCuContext, "CUmodule" => :RbCuModule, "CUfunction" => :RbCuFunction,
    "CUarray" => :RbCuArray, "CUstream" => :RbCuStream, "CUevent" => :RbCuEvent, "CUlinkState" => :RbCuLinkState,
    "CUtexref" => :RbCuTexture, "CUsurfref" => :RbCuSurface, "cublasHandle_t" => :CuBLASHandler,
    "cublasXtHandle_t" => :CuBLASXTHandler, "cusolverDnHandle_t" => :CuSolverHandler,
    "curandGenerator_t" => :CuRandGenerator, "curandDiscreteDistribution_t" => :CuRandDiscreteDistribution
  }.transform_values { const_set(_1, Class.new(Handle)) }.freeze

  private_constant :Handle, :HANDLES
end
