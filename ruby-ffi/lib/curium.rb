# frozen_string_literal: true

require_relative "curium/errors"
require_relative "curium/shown"
require_relative "curium/interrupts"
require_relative "curium/abi"
require_relative "curium/call"
require_relative "curium/handle"
require_relative "curium/device"
require_relative "curium/results"
require_relative "curium/scope"
require_relative "curium/evaluation"
require_relative "curium/measuring"
require_relative "curium/narray"
require_relative "curium/types"
require_relative "curium/nmath"
require_relative "curium/inclusion"
Dir.glob("curium/methods/*.rb", base: __dir__).each { require_relative _1 }

# GPU computing for Ruby: Numo-style arrays whose operations run as fused kernels.
module Curium
  # The release of the C library that is loaded.
  VERSION = ABI::Quick.curium_version.freeze

  {
    CUDA: "cuda", ElementwiseKernel: "elementwise_kernel", Event: "event", FFT: "fft", Linalg: "linalg",
    Native: "native", Program: "program", Random: "random", ReductionKernel: "reduction_kernel", Stream: "stream"
  }.each { |name, file| autoload name, File.join(__dir__, "curium", file) }
end
