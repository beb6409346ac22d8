# frozen_string_literal: true

module Curium
  module CUDA
    # NCCL, the collectives across GPUs.
    module NCCL
      RawCalls::Library[:NCCL].fill(self)
    end
  end
end
