# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_array_to_dlpack: %i[uint64 int64 pointer],
    curium_array_to_dlpack_unversioned: %i[uint64 int64 pointer],
    curium_array_from_dlpack: %i[pointer pointer],
    curium_array_from_dlpack_unversioned: %i[pointer pointer]
  )
end
