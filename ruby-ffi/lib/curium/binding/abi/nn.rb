# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_sgd_step: %i[pointer pointer pointer int32 uint64 double double int32],
    curium_adam_step: %i[pointer pointer pointer pointer int32 uint64 uint64 double double double double int32]
  )
end
