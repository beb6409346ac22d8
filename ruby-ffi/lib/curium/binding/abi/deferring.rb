# frozen_string_literal: true

module Curium
  ABI.declare(curium_reserve_handles: %i[pointer int32], curium_release_all: %i[pointer int32])
  ABI::STATUSLESS.update(
    curium_defer_arrays: [%i[uint64 int32 uint64 uint64], :int32],
    curium_defer_real: [%i[uint64 int32 uint64 double], :int32],
    curium_defer_integer: [%i[uint64 int32 uint64 int64], :int32],
    curium_defer_real_like: [%i[uint64 uint64 double], :int32],
    curium_defer_integer_like: [%i[uint64 uint64 int64], :int32],
    curium_defer_reduce: [%i[uint64 int32 uint64 int64 int32], :int32],
    curium_array_weigh: [%i[uint64], :int32],
    curium_try_evaluate: [%i[uint64 uint64], :int32]
  )
  ABI::DECLINED = -1
  ABI::DEFERRED_LARGE = 256
  ABI::VIEWS_LARGE = 512
  ABI::HAS_NO_AXES = 1024
end
