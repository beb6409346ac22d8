# frozen_string_literal: true

module Curium
  module CUDA
    # cuFFT, with cuFFTXt.
    module CuFFT
      RawCalls::Library[:CuFFT].fill(self)
    end
  end
end
