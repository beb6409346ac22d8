# frozen_string_literal: true

module Curium
  module CUDA
    # CUPTI, the interface for profilers.
    module CUPTI
      RawCalls::Library[:CUPTI].fill(self)
    end
  end
end
