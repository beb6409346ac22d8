# frozen_string_literal: true

module Curium
  module CUDA
    # cuRAND's host API.
    module CuRand
      RawCalls::Library[:CuRand].fill(self)
    end
  end
end
