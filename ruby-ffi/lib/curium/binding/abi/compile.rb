# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_origin_name: %i[int64 string],
    curium_trace_begin: %i[pointer int32 pointer],
    curium_trace_stand_in: %i[uint64 int32 pointer],
    curium_trace_parameter: %i[uint64 int32 int32 pointer],
    curium_trace_check: %i[uint64 uint64 int32 string],
    curium_trace_finish: %i[uint64 pointer int32 pointer],
    curium_recording_accepts: %i[uint64 pointer int32 pointer],
    curium_recording_is_same: %i[uint64 uint64 pointer],
    curium_recording_confirm: %i[uint64 uint64],
    curium_recording_replay: %i[uint64 pointer pointer]
  )
end
