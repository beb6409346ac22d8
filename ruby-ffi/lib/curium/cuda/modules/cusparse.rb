# frozen_string_literal: true

module Curium
  module CUDA
    # cuSPARSE.
    module CuSparse
      RawCalls::Library[:CuSparse].fill(self)
    end
  end
end
