# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_release: %i[uint64],
    curium_device_default: %i[pointer],
    curium_device_parse: %i[string pointer],
    curium_gpu_count: %i[pointer],
    curium_gpu_at: %i[int32 pointer],
    curium_gpu_problem: %i[pointer],
    curium_synchronize: [],
    curium_release_memory: [],
    curium_counter: %i[int32 pointer],
    curium_promote: %i[int32 int32 pointer]
  )
  ABI::STATUSLESS.update(curium_version: [[], :string], curium_string_free: [%i[pointer], :void])
end
