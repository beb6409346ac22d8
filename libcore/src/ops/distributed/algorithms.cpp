#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "ops/distributed/collective.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/shape/composing.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

using distributed::Combine;

/// Up to this, one transfer of everything to everyone is quicker than two of less.
constexpr std::int64_t most_gathered_bytes = 1 << 18;

Dims with_rows(Dims shape, std::int64_t rows) {
  shape[0] = rows;
  return shape;
}

/// Combines the ranks' parts, which lie one after another, in the order of the ranks.
Array combine_parts(const Array& parts, const Dims& shape, Combine how) {
  constexpr std::array reductions{Reduction::Sum, Reduction::Mean, Reduction::Prod, Reduction::Min, Reduction::Max};
  Reduction reduction = reductions.at(static_cast<std::size_t>(how));
  if (parts.dtype() == DType::Bit) reduction = how == Combine::Min ? Reduction::All : Reduction::Any;
  const Array rows = in_shape(parts, {parts.size() / product(shape), product(shape)});
  // A reduction would store 64 bits for each integer, and these wrap to the same values.
  if (is_integer(parts.dtype()) && (how == Combine::Sum || how == Combine::Prod)) {
    Array total = take_rows(rows, 0, 1);
    for (std::int64_t rank = 1; rank < rows_of(rows); ++rank) {
      const Array part = take_rows(rows, rank, rank + 1);
      total = how == Combine::Sum ? total + part : total * part;
    }
    return reshaped_copy(total, shape);
  }
  return reshaped_copy(reduce(reduction, rows, {.axes = {0}}).cast(parts.dtype()), shape);
}

bool is_summed_by_library(const distributed::World& world, const Array& array, Combine how) {
  return world.size() > 1 && (how == Combine::Sum || how == Combine::Mean) && is_summed_in_transit(array.dtype()) &&
         engine_of(array).capabilities.sums_across_ranks;
}

}  // namespace

DType combined_type(std::string_view operation, DType dtype, Combine how) {
  const bool orders = how == Combine::Min || how == Combine::Max;
  if (orders && is_complex(dtype)) fail<TypeError>("{}: {} has no order", operation, dtype);
  if (how == Combine::Mean) return inexact_type(dtype);
  return dtype == DType::Bit && !orders ? DType::Int32 : dtype;
}

Array Collective::all_gather(const Array& array) {
  const Array value =
      transfer(Transfer::Kind::AllGather, array, with_rows(array.shape(), array.shape()[0] * world_.size()));
  return record(value, array,
                [](Collective& call, const Array& of_all) { return call.reduce_scatter(of_all, Combine::Sum); });
}

Array Collective::all_to_all(const Array& array) {
  return record(transfer(Transfer::Kind::AllToAll, array, array.shape()), array,
                [](Collective& call, const Array& cotangent) { return call.all_to_all(cotangent); });
}

Array Collective::broadcast(const Array& array, int root) {
  return record(transfer(Transfer::Kind::Broadcast, array, array.shape(), root), array,
                [root](Collective& call, const Array& cotangent) {
                  const Array total = call.all_reduce(cotangent, Combine::Sum);
                  return where(full({}, call.world().rank() == root ? 1 : 0, DType::Bit, total.device()), total, 0);
                });
}

Array Collective::reduce_scatter(const Array& array, Combine how) {
  const Dims shape = with_rows(array.shape(), array.shape()[0] / world_.size());
  if (!is_summed_by_library(world_, array, how)) return combine_parts(all_to_all(array), shape, how);
  const Array total = record(transfer(Transfer::Kind::SumScatter, array, shape), array,
                             [](Collective& call, const Array& cotangent) { return call.all_gather(cotangent); });
  return how == Combine::Mean ? total / world_.size() : total;
}

/// Where the library does not add, ranks combine with Curium's own reductions, so every type has one meaning.
Array Collective::all_reduce(const Array& array, Combine how) {
  const std::int64_t ranks = world_.size();
  if (is_summed_by_library(world_, array, how)) {
    const Array total = record(transfer(Transfer::Kind::Sum, array, array.shape()), array,
                               [](Collective& call, const Array& each) { return call.all_reduce(each, Combine::Sum); });
    return how == Combine::Mean ? total / ranks : total;
  }
  if (ranks == 1 || bytes_of(array.size(), array.dtype()) <= most_gathered_bytes / ranks)
    return combine_parts(all_gather(array), array.shape(), how);
  const Array flat = in_shape(array, {array.size()});
  const std::int64_t missing = round_up(flat.size(), ranks) - flat.size();
  const Array even = missing == 0 ? flat : concatenate({flat, zeros({missing}, flat.dtype(), flat.device())});
  return reshaped_copy(take_columns(all_gather(reduce_scatter(even, how)), 0, flat.size()), array.shape());
}

}  // namespace curium::detail
