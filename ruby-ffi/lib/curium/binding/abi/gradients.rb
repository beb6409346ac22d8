# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_tape_begin: %i[pointer int32 pointer],
    curium_tape_stand_in: %i[uint64 int32 pointer],
    curium_tape_backward: %i[uint64 pointer int32 pointer pointer],
    curium_tape_gradient: %i[uint64 int32 pointer],
    curium_custom_gradient: %i[uint64 pointer int32 int64 pointer]
  )
end
