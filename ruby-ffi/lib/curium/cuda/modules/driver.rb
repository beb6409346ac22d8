# frozen_string_literal: true

module Curium
  module CUDA
    # The driver API.
    module Driver
      RawCalls::Library[:Driver].fill(self)
    end
  end
end
