# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_program_new: %i[string pointer pointer],
    curium_program_load: %i[string pointer pointer],
    curium_program_describe: %i[uint64 int32 pointer],
    curium_program_kernel: %i[uint64 string pointer],
    curium_kernel_signature: %i[uint64 pointer],
    curium_kernel_parameter_count: %i[uint64 pointer],
    curium_kernel_may_write: %i[uint64 int32 pointer],
    curium_kernel_call: %i[uint64 pointer int32 pointer]
  )
end
