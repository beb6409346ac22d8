#include "curium/sharded.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

using distributed::Outcome;
using distributed::Partition;
using distributed::Sharded;
using distributed::World;

World world_at(curium_handle handle) { return object_at<World>(handle, "a world"); }
Partition partition_at(curium_handle handle) { return object_at<Partition>(handle, "a partition"); }
Sharded sharded_at(curium_partition partition, curium_array local) {
  return {partition_at(partition), array_at(local)};
}

Outcome sharded_or_not(curium_partition partition, curium_array array) {
  return partition != 0 ? Outcome(sharded_at(partition, array)) : array_at(array);
}

Array array_in(const Outcome& outcome) {
  const Sharded* const sharded = std::get_if<Sharded>(&outcome);
  return sharded != nullptr ? sharded->local() : std::get<Array>(outcome);
}

std::string_view label_from(const char* label) { return label != nullptr ? label : ""; }

std::vector<Array> collect(const World& world, curium_collective collective, int setting, std::string_view label,
                           const std::vector<Array>& arrays) {
  const auto combine = [&] {
    return enum_of<distributed::Combine>(setting, distributed::combine_count, "way to combine");
  };
  switch (collective) {
    case CURIUM_COLLECTIVE_ALL_REDUCE: return world.all_reduce(arrays, combine(), label);
    case CURIUM_COLLECTIVE_REDUCE_SCATTER: return world.reduce_scatter(arrays, combine(), label);
    case CURIUM_COLLECTIVE_BROADCAST: return world.broadcast(arrays, setting, label);
    case CURIUM_COLLECTIVE_ALL_GATHER: return world.all_gather(arrays, label);
    case CURIUM_COLLECTIVE_ALL_TO_ALL: return world.all_to_all(arrays, label);
    case CURIUM_COLLECTIVE_RECEIVE: return world.receive_from(setting, arrays, label);
    default: reject_value(collective, "collective");
  }
}

template <class Body>
curium_status give_sharded(curium_partition* partition, curium_array* local, curium_call* call, Body body) {
  return guard(call, [&] {
    const auto results = std::tie(pointee(partition, "partition"), pointee(local, "local"));
    HandleRoom room(2);
    const Sharded made = body();
    Object held = made.partition();
    std::get<0>(results) = room.make(std::move(held));
    std::get<1>(results) = room.make(made.local());
  });
}

template <class Body>
curium_status give_outcome(std::int32_t* is_sharded, curium_array* result, curium_call* call, Body body) {
  return give_handle(result, call, [&] {
    std::int32_t& kind = pointee(is_sharded, "is_sharded");
    const Outcome outcome = body();
    kind = std::holds_alternative<Sharded>(outcome) ? 1 : 0;
    return array_in(outcome);
  });
}

}  // namespace

curium_status curium_world_init(double timeout, curium_world* result, curium_call* call) {
  return give_handle(result, call,
                     [&] { return distributed::init(timeout != 0 ? std::optional(timeout) : std::nullopt); });
}

curium_status curium_world_describe(curium_world world, curium_world_info* info, curium_call* call) {
  return give(info, call, [&]() -> curium_world_info {
    const World own = world_at(world);
    return {own.rank(), own.size(), own.local_rank(), own.device().index(), own.timeout()};
  });
}

curium_status curium_world_barrier(curium_world world, curium_call* call) {
  return guard(call, [&] { world_at(world).barrier(); });
}

curium_status curium_world_collect(curium_world world, curium_collective collective, int32_t setting, const char* label,
                                   const curium_array* arrays, int32_t count, curium_array* results,
                                   curium_call* call) {
  return guard(call, [&] {
    const std::vector<Array> operands = arrays_from(arrays, count);
    const std::span handles = span_of(results, count, "results");
    HandleRoom room(handles.size());
    std::ranges::transform(collect(world_at(world), collective, setting, label_from(label), operands), handles.begin(),
                           [&](const Array& result) { return room.make(result); });
  });
}

curium_status curium_world_send(curium_world world, int32_t peer, const char* label, const curium_array* arrays,
                                int32_t count, curium_call* call) {
  return guard(call, [&] { world_at(world).send_to(peer, arrays_from(arrays, count), label_from(label)); });
}

curium_status curium_world_receive(curium_world world, int32_t peer, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return world_at(world).receive_from(peer); });
}

curium_status curium_world_shard(curium_world world, curium_array array, int32_t is_local, curium_partition* partition,
                                 curium_array* local, curium_call* call) {
  return give_sharded(partition, local, call, [&] {
    return (is_local != 0 ? distributed::from_local : distributed::shard)(world_at(world), array_at(array));
  });
}

curium_status curium_world_load(curium_world world, const char* path, curium_device device, curium_partition* partition,
                                curium_array* local, curium_call* call) {
  return give_sharded(partition, local, call,
                      [&] { return distributed::load(world_at(world), &pointee(path, "path"), device_from(device)); });
}

curium_status curium_partition_start(curium_partition partition, int32_t rank, int64_t* row, curium_call* call) {
  return give(row, call, [&] {
    const Partition own = partition_at(partition);
    return own.start(enum_of<int>(rank, own.world().size() + 1, "rank"));
  });
}

curium_status curium_sharded_gather(curium_partition partition, curium_array local, curium_array* result,
                                    curium_call* call) {
  return give_handle(result, call, [&] { return distributed::gather(sharded_at(partition, local)); });
}

curium_status curium_sharded_align(curium_partition partition, curium_array local, curium_partition of_operand,
                                   curium_array operand, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return distributed::align(sharded_at(partition, local), sharded_or_not(of_operand, operand));
  });
}

curium_status curium_sharded_index(curium_partition partition, curium_array local, const curium_index* indices,
                                   int32_t count, int32_t* is_sharded, curium_array* result, curium_call* call) {
  return give_outcome(is_sharded, result, call,
                      [&] { return distributed::index(sharded_at(partition, local), indices_from(indices, count)); });
}

curium_status curium_sharded_reduce(curium_partition partition, curium_array local, curium_reduction reduction,
                                    const int64_t* axes, int32_t count, int32_t flags, int64_t ddof,
                                    int32_t* is_sharded, curium_array* result, curium_call* call) {
  return give_outcome(is_sharded, result, call, [&] {
    return distributed::reduce(reduction_from(reduction), sharded_at(partition, local),
                               options_from(axes, count, flags), ddof);
  });
}

curium_status curium_sharded_dot(curium_partition of_a, curium_array a, curium_partition of_b, curium_array b,
                                 int32_t transposes, curium_precision precision, int32_t* is_sharded,
                                 curium_array* result, curium_call* call) {
  return give_outcome(is_sharded, result, call, [&]() -> Outcome {
    const auto how = enum_of<Precision>(precision, 2, "precision");
    if (transposes != 0) return distributed::transposed_dot(sharded_at(of_a, a), sharded_or_not(of_b, b), how);
    return distributed::dot(sharded_or_not(of_a, a), sharded_or_not(of_b, b), how);
  });
}

curium_status curium_sharded_topk(curium_partition partition, curium_array local, int64_t k, int64_t axis,
                                  int32_t largest, int32_t* is_sharded, curium_array* values, curium_array* positions,
                                  curium_call* call) {
  return give_arrays(std::array{values, positions}, call, [&] {
    std::int32_t& kind = pointee(is_sharded, "is_sharded");
    const distributed::ShardedTopK found = distributed::topk(sharded_at(partition, local), k, axis, largest != 0);
    kind = std::holds_alternative<Sharded>(found.values) ? 1 : 0;
    return several(array_in(found.values), array_in(found.positions));
  });
}
