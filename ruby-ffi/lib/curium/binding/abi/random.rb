# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_seed: %i[pointer],
    curium_array_uniform: %i[int32 int32 pointer int32 pointer pointer pointer],
    curium_array_normal: %i[int32 int32 pointer int32 pointer double pointer],
    curium_generator_new: %i[int32 int32 pointer int64 pointer],
    curium_generator_seed: %i[uint64 pointer],
    curium_generator_state: %i[uint64 pointer pointer],
    curium_generator_restore: %i[uint64 uint64 uint64],
    curium_generator_uniform: %i[uint64 int32 pointer int32 double double pointer],
    curium_generator_normal: %i[uint64 int32 pointer int32 double double pointer],
    curium_generator_log_normal: %i[uint64 int32 pointer int32 double double pointer],
    curium_generator_integers: %i[uint64 int32 pointer int32 pointer pointer pointer],
    curium_generator_poisson: %i[uint64 int32 pointer int32 double pointer],
    curium_generator_draw: %i[uint64 int32 int32 pointer int32 pointer int32 pointer],
    curium_generator_choice: %i[uint64 pointer int32 int64 uint64 int32 pointer],
    curium_generator_permutation: %i[uint64 int64 pointer]
  )
end
