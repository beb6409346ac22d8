# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_stream_new: %i[int32 pointer],
    curium_stream_default: %i[int32 pointer],
    curium_stream_native: %i[uint64 pointer],
    curium_stream_wait: %i[uint64 uint64],
    curium_event_record: %i[uint64 pointer],
    curium_event_is_done: %i[uint64 pointer],
    curium_event_synchronize: %i[uint64],
    curium_event_elapsed: %i[uint64 uint64 pointer],
    curium_array_pin: %i[uint64 pointer],
    curium_array_is_pinned: %i[uint64 pointer],
    curium_array_copy_from: %i[uint64 uint64],
    curium_array_export: %i[uint64 pointer],
    curium_array_lease: %i[uint64 pointer]
  )
end
