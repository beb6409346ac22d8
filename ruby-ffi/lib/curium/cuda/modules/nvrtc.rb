# frozen_string_literal: true

module Curium
  module CUDA
    # NVRTC, the run-time compiler.
    module NVRTC
      RawCalls::Library[:NVRTC].fill(self)
    end
  end
end
