#include "ops/distributed/sharding.hpp"

#include <numeric>

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "ops/shape/composing.hpp"

namespace curium::detail {

using distributed::Combine;

std::vector<std::int64_t> counts_of(const distributed::Partition& partition) {
  std::vector<std::int64_t> counts(partition.world().size());
  for (int rank = 0; rank < std::ssize(counts); ++rank) counts[rank] = partition.count(rank);
  return counts;
}

Array rows_between(const Array& array, std::int64_t first, std::int64_t end) {
  Layout layout = array.impl().layout;
  layout.shape[0] = end - first;
  if (layout.size() > 0) layout.offset += first * layout.strides[0];
  return with_layout(array, std::move(layout));
}

Array replicated_rows(Collective& call, const Array& own, std::span<const std::int64_t> counts) {
  const int rank = call.world().rank();
  const std::vector<std::int64_t> equal(call.world().size(), own.shape()[0]);
  if (counts.empty()) counts = equal;
  const std::int64_t most = std::ranges::max(counts);
  Dims shape = own.shape();
  shape[0] = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
  if (product(shape) == 0) {
    call.agree(own.device());
    return zeros(shape, own.dtype(), own.device());
  }
  Array value = untaped([&] {
    Dims filler = own.shape();
    filler[0] = most - filler[0];
    Array all = call.all_gather(filler[0] == 0 ? own : concatenate({own, zeros(filler, own.dtype(), own.device())}));
    if (all.shape() == shape) return all;
    std::vector<Array> parts;
    parts.reserve(counts.size());
    for (std::int64_t each = 0; each < std::ssize(counts); ++each)
      parts.push_back(rows_between(all, each * most, (each * most) + counts[each]));
    return concatenate(parts);
  });
  if (!is_taped(own)) return value;
  const std::int64_t first = std::accumulate(counts.begin(), counts.begin() + rank, std::int64_t{0});
  return record(value, own, [world = call.world(), first, end = first + counts[rank]](const Array& cotangent) {
    return rows_between(entering(world, cotangent), first, end);
  });
}

Array replicated_sum(Collective& call, const Array& own) {
  if (own.size() == 0) {
    call.agree(own.device());
    return own;
  }
  Array value =
      untaped([&] { return reshaped_copy(call.all_reduce(in_shape(own, {own.size()}), Combine::Sum), own.shape()); });
  if (!is_taped(own)) return value;
  return record(value, own, [world = call.world()](const Array& cotangent) { return entering(world, cotangent); });
}

Array entering(const distributed::World& world, const Array& replicated) {
  if (!is_taped(replicated) || world.size() == 1) return replicated;
  return record(untaped([&] { return replicated.copy(); }), replicated, [world](const Array& cotangent) {
    return Collective::run(world, "the gradient of an operand of a sharded array", [&](Collective& call) {
      call.describe({&cotangent, 1});
      return replicated_sum(call, cotangent);
    });
  });
}

}  // namespace curium::detail
