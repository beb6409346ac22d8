# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_op_describe: %i[int32 pointer pointer pointer],
    curium_apply: %i[int32 pointer int32 pointer],
    curium_apply_as: %i[int32 pointer int32 int32 pointer],
    curium_apply_inplace: %i[int32 pointer int32 uint64 pointer],
    curium_reduce: %i[int32 uint64 pointer int32 int32 pointer],
    curium_sort: %i[uint64 pointer int32 pointer],
    curium_argsort: %i[uint64 pointer int32 pointer],
    curium_scan: %i[int32 uint64 pointer int32 int32 pointer],
    curium_median: %i[uint64 pointer int32 int32 pointer],
    curium_percentile: %i[uint64 double pointer int32 int32 pointer],
    curium_nonzero: %i[uint64 pointer],
    curium_topk: %i[uint64 int64 int64 int32 pointer pointer],
    curium_unique: %i[uint64 pointer pointer pointer pointer],
    curium_searchsorted: %i[uint64 pointer int32 pointer],
    curium_bincount: %i[uint64 uint64 int64 pointer],
    curium_histogram: %i[uint64 uint64 uint64 pointer],
    curium_array_broadcast_to: %i[uint64 pointer int32 pointer],
    curium_array_squeeze: %i[uint64 pointer int32 pointer],
    curium_array_diagonal: %i[uint64 int64 int64 int64 pointer],
    curium_concatenate: %i[pointer int32 int64 pointer],
    curium_roll: %i[uint64 int64 int64 pointer],
    curium_pad: %i[uint64 pointer pointer int32 int32 pointer pointer]
  )
end
