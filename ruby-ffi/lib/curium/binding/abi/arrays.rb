# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_array_new: %i[int32 int32 pointer int32 pointer],
    curium_array_full: %i[int32 int32 pointer int32 pointer pointer],
    curium_array_seq: %i[int32 int32 pointer int32 pointer pointer pointer],
    curium_array_from_bytes: %i[int32 int32 pointer int32 pointer int64 pointer],
    curium_array_copy: %i[uint64 pointer],
    curium_array_cast: %i[uint64 int32 pointer],
    curium_array_swap_bytes: %i[uint64 pointer],
    curium_array_to: %i[uint64 int32 pointer],
    curium_array_describe: %i[uint64 pointer],
    curium_array_read: %i[uint64 pointer int64],
    curium_array_item: %i[uint64 pointer],
    curium_array_get: %i[uint64 pointer int32 pointer],
    curium_array_evaluate: %i[uint64],
    curium_evaluate_all: %i[pointer int32],
    curium_array_index: %i[uint64 pointer int32 pointer],
    curium_array_at: %i[uint64 pointer int32 pointer],
    curium_array_transpose: %i[uint64 pointer int32 pointer],
    curium_array_reshape: %i[uint64 pointer int32 pointer],
    curium_array_reshape_copy: %i[uint64 pointer int32 pointer],
    curium_array_store: %i[uint64 pointer],
    curium_array_set: %i[uint64 pointer int32 pointer],
    curium_scatter_add: %i[uint64 pointer int32 pointer],
    curium_put_along_axis: %i[uint64 uint64 pointer int64],
    curium_scatter_extreme: %i[uint64 pointer int32 pointer int32],
    curium_array_free: %i[uint64],
    curium_array_load: %i[string int32 pointer],
    curium_array_save: %i[uint64 string],
    curium_scope_new: %i[pointer],
    curium_scope_add: %i[uint64 uint64],
    curium_scope_spare: %i[uint64 uint64 uint64],
    curium_scope_free: %i[uint64],
    curium_array_keep: %i[uint64]
  )
end
