# frozen_string_literal: true

module Curium
  module ABI # rubocop:disable Style/Documentation -- abi.rb describes it
    # In the order of their numbers.
    COLLECTIVES = %i[all_reduce reduce_scatter broadcast all_gather all_to_all receive].freeze
    COMBINES = %i[sum mean prod min max].freeze

    declare(
      curium_world_init: %i[double pointer],
      curium_world_describe: %i[uint64 pointer],
      curium_world_barrier: %i[uint64],
      curium_world_collect: %i[uint64 int32 int32 string pointer int32 pointer],
      curium_world_send: %i[uint64 int32 string pointer int32],
      curium_world_receive: %i[uint64 int32 pointer],
      curium_world_shard: %i[uint64 uint64 int32 pointer pointer],
      curium_world_load: %i[uint64 string int32 pointer pointer],
      curium_partition_start: %i[uint64 int32 pointer],
      curium_sharded_gather: %i[uint64 uint64 pointer],
      curium_sharded_align: %i[uint64 uint64 uint64 uint64 pointer],
      curium_sharded_index: %i[uint64 uint64 pointer int32 pointer pointer],
      curium_sharded_reduce: %i[uint64 uint64 int32 pointer int32 int32 int64 pointer pointer],
      curium_sharded_dot: %i[uint64 uint64 uint64 uint64 int32 int32 pointer pointer],
      curium_sharded_topk: %i[uint64 uint64 int64 int64 int32 pointer pointer pointer]
    )
  end
end
