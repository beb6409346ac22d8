# frozen_string_literal: true

module Curium
  module CUDA
    # The runtime API.
    module Runtime
      RawCalls::Library[:Runtime].fill(self)
    end
  end
end
