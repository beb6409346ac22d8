# frozen_string_literal: true

module Curium
  module CUDA
    # cuSOLVER's dense, sparse and refactorisation functions.
    module CuSolver
      RawCalls::Library[:CuSolver].fill(self)
    end
  end
end
