# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_elementwise_kernel_new: %i[string string string string string pointer],
    curium_elementwise_kernel_describe: %i[uint64 pointer pointer],
    curium_elementwise_kernel_call: %i[uint64 pointer int32 int64 int32 pointer],
    curium_reduction_kernel_new: %i[string string string string string string string string string pointer],
    curium_reduction_kernel_call: %i[uint64 pointer int32 pointer int32 int32 pointer]
  )
end
