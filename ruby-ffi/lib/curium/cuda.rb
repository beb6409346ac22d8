# frozen_string_literal: true

require_relative "cuda/error"
require_relative "cuda/library"

module Curium
  # NVIDIA's libraries under their C names. Each module is filled from a table when it is first named, and each
  # function is attached when it is first called. docs/cuda.md has the conventions.
  #
  # @example
  #   device = Curium::CUDA::Driver.cuDeviceGet(0)
  #   Curium::CUDA::Driver.cuDeviceGetAttribute(:CU_DEVICE_ATTRIBUTE_WARP_SIZE, device) # => 32
  module CUDA
    RawCalls::Library::MODULES.each { autoload _1, File.join(__dir__, "cuda", "modules", _1.name.downcase) }
  end

  # What stands behind CUDA's modules. It lies outside CUDA, since whoever includes a module gets its private
  # constants too.
  module RawCalls; end
  private_constant :RawCalls
end
