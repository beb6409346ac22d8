# frozen_string_literal: true

module Curium
  module CUDA
    # cuRAND's host API.
    module CuRand
      Library[:CuRand].fill(self)
    end
  end
end
