# frozen_string_literal: true

module Curium
  module CUDA
    # cuFFT, with cuFFTXt.
    module CuFFT
      Library[:CuFFT].fill(self)
    end
  end
end
