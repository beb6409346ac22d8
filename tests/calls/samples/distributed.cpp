// Collectives and sharded arrays.

#include "table.hpp"

namespace curium::calls::notation {

void add_distributed(Table& table) {
  CALL(world_init, real(0), made);
  CALL(world_describe, the(World), varying<curium_world_info>);
  CALL(world_barrier, the(World));
  CALL(world_collect, the(World), choice(CURIUM_COLLECTIVE_ALL_REDUCE, CURIUM_COLLECTIVE_RECEIVE),
       choice(CURIUM_COMBINE_MEAN, CURIUM_COMBINE_MAX), optional(text("tree")), list({the(Centred)}), count, made_each);
  CALL(world_shard, the(World), the(Centred), integer(1), made, made);
  CALL(world_load, the(World), name(scratch_path("vector.npy")), device, made, made);
  CALL(partition_start, the(Partition), choice(1, 1), result<std::int64_t>);
  CALL(sharded_gather, the(Partition), the(Centred), made);
  CALL(sharded_align, the(Partition), the(Centred), optional(the(Partition)), the(Totals), made);
  CALL(sharded_index, the(Partition), the(Centred),
       list({subscript(CURIUM_INDEX_RANGE, 1, 2), subscript(CURIUM_INDEX_AT, 1)}), count, result<std::int32_t>, made);
  CALL(sharded_reduce, the(Partition), the(Centred), reduction(CURIUM_REDUCE_VAR), axes({0}), count, reduce_flags,
       integer(1), result<std::int32_t>, made);
  CALL(sharded_dot, the(Partition), the(Centred), optional(the(Partition)), the(Ascending), integer(1), choice(0, 1),
       result<std::int32_t>, made);
  CALL(sharded_topk, the(Partition), the(Centred), length(2), axis(0), integer(1), result<std::int32_t>, made,
       optional(made));
}

}  // namespace curium::calls::notation
