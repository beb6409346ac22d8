# frozen_string_literal: true

module Curium
  module CUDA
    # cuBLAS, with cuBLASLt and cuBLASXt.
    module CuBLAS
      RawCalls::Library[:CuBLAS].fill(self)
    end
  end
end
