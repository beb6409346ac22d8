# frozen_string_literal: true

require_relative "curium/errors"
require_relative "curium/conversion/shown"
require_relative "curium/binding/interrupts"
require_relative "curium/binding/abi"
require_relative "curium/binding/call"
require_relative "curium/binding/functions"
require_relative "curium/binding/handle"
require_relative "curium/binding/parts"
require_relative "curium/binding/slow_exit"
require_relative "curium/runtime/device"
require_relative "curium/runtime/results"
require_relative "curium/runtime/scope"
require_relative "curium/runtime/evaluation"
require_relative "curium/profiling/measuring"
require_relative "curium/compiling"
require_relative "curium/differentiating"
require_relative "curium/files"
require_relative "curium/kernels"
require_relative "curium/narray"
require_relative "curium/types"
require_relative "curium/nmath"
require_relative "curium/inclusion"
Dir.glob("curium/methods/*.rb", base: __dir__).each { require_relative _1 }

# GPU computing for Ruby: Numo-style arrays whose operations run as fused kernels.
#
# Arrays have their methods in {NArray}, and a class for each element type, such as {SFloat} and {Int32}. {NMath} has
# the maths functions. The manual in the repository's +docs+ folder starts with +tutorial.md+.
#
# @example
#   x = Curium::SFloat.new(1_000_000).rand
#   Curium::NMath.exp(-x * x).mean # one kernel
module Curium
  # The release of the C library that is loaded.
  VERSION = ABI::Quick.curium_version.freeze

  {
    CUDA: "cuda", FFT: "fft", Linalg: "linalg", Native: "native", NN: "nn", Program: "program", Random: "random",
    ElementwiseKernel: "snippets/elementwise_kernel", ReductionKernel: "snippets/reduction_kernel", RObject: "robject",
    Distributed: "distributed", Sparse: "sparse", Event: "runtime/event", Stream: "runtime/stream"
  }.each { |name, file| autoload name, File.join(__dir__, "curium", file) }
end
