# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_scalar_kernel_new: %i[string pointer int32 int32 pointer int32 pointer int32 pointer int32 pointer int32
                                 int32 pointer],
    curium_scalar_kernel_map: %i[uint64 pointer int32 pointer],
    curium_scalar_kernel_for_each_index: %i[uint64 pointer int32 pointer int32 int32]
  )
  ABI::STATUSLESS.update(curium_defer_scalar_kernel: [%i[uint64 uint64 pointer int32], :int32])
end
