# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_seed: %i[pointer],
    curium_array_uniform: %i[int32 int32 pointer int32 pointer pointer pointer],
    curium_array_normal: %i[int32 int32 pointer int32 pointer double pointer]
  )
end
