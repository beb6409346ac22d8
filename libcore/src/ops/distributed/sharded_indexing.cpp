#include "array/tape.hpp"
#include "curium/creation.hpp"
#include "ops/distributed/sharding.hpp"

namespace curium::distributed {

using namespace detail;

namespace {

bool keeps_rows(const Sharded& a, std::span<const Index> indices) {
  if (std::holds_alternative<RestAxes>(indices.front())) {
    const auto takes_axis = [](const Index& each) {
      return !std::holds_alternative<NewAxis>(each) && !std::holds_alternative<RestAxes>(each);
    };
    return std::cmp_less(std::ranges::count_if(indices, takes_axis), a.local().rank());
  }
  const Range* const range = std::get_if<Range>(&indices.front());
  return range != nullptr && !range->first && !range->last && range->step == 1;
}

/// `picked` is a layout over the rows' numbers, with one axis or none.
Array replicated_selection(const Sharded& a, const Layout& picked, std::span<const Index> indices) {
  const Partition& partition = a.partition();
  const std::int64_t count = picked.size();
  const std::int64_t stride = picked.rank() == 0 || count < 2 ? 1 : picked.strides[0];
  const std::int64_t step = std::abs(stride);
  const std::int64_t lowest = stride > 0 ? picked.offset : picked.offset + ((count - 1) * stride);
  const auto taken_before = [&](int rank) {
    return std::min(divide_up(std::max<std::int64_t>(partition.start(rank) - lowest, 0), step), count);
  };
  std::vector<std::int64_t> counts(partition.world().size());
  for (int rank = 0; rank < std::ssize(counts); ++rank) counts[rank] = taken_before(rank + 1) - taken_before(rank);

  // A rank with none of the rows would have no cotangent, and so take no part in the backward pass.
  refuse_derivative("taking rows of a sharded array", a.local());
  const int rank = partition.world().rank();
  std::vector<Index> within(indices.begin(), indices.end());
  within.front() = all;
  const Array columns = a.local()[within];
  Layout own = columns.impl().layout;
  if (counts[rank] > 0) own.offset += (lowest + (taken_before(rank) * step) - partition.start(rank)) * own.strides[0];
  own.shape[0] = counts[rank];
  own.strides[0] *= step;

  const std::string name = message("taking {} rows from row {}, by {},", count, picked.offset, stride);
  return with_ranks(a, name, [&](Collective& call) {
    Dims row = own.shape;
    row[0] = 1;
    call.describe(columns, row);
    const Array rows = replicated_rows(call, with_layout(columns, own), counts);
    return (picked.rank() == 0 ? rows[{0, rest}] : stride < 0 ? rows[{reversed, rest}] : rows).copy();
  });
}

}  // namespace

Outcome index(const Sharded& a, std::span<const Index> indices) {
  const bool is_flat =
      indices.size() == 1 && a.local().rank() > 1 && !std::holds_alternative<RestAxes>(indices.front());
  if (indices.empty() || is_flat)
    fail<IndexError>("a sharded array of shape {} takes an index for each axis; gather it first", a.shape());
  if (keeps_rows(a, indices)) return Sharded(a.partition(), a.local()[indices]);
  if (!std::holds_alternative<std::int64_t>(indices.front()) && !std::holds_alternative<Range>(indices.front()))
    throw IndexError(
        "the first index of a sharded array must be an integer, a range or the whole axis; gather it first");
  const Array numbers = zeros({a.partition().rows()}, DType::Bit, a.local().device());
  return replicated_selection(a, numbers[indices.first(1)].impl().layout, indices);
}

}  // namespace curium::distributed
