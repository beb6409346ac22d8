#include "curium/counting.hpp"

#include <algorithm>

#include "array/call.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/scatter.hpp"
#include "curium/shaping.hpp"
#include "curium/sorting.hpp"
#include "device/algorithms.hpp"
#include "device/work.hpp"
#include "graph/engine_guard.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "ops/reduce/measuring.hpp"
#include "ops/sort/sorted_rows.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// Counts each chunk apart and adds up afterwards, because with few bins, threads that shared them would queue.
Array count_in_chunks(const Array& slots, std::int64_t bins) {
  constexpr std::int64_t most_chunks = 4096;
  constexpr std::int64_t least_chunk = std::int64_t{4} * CountPass::max_bins;
  const DType dtype = slots.dtype();
  const CountPass pass{nullptr, nullptr, slots.size(), std::max(least_chunk, divide_up(slots.size(), most_chunks)),
                       bins};
  const auto run = [=](Invocation& call) {
    call.submit(
        {reads(call.input(0)), writes(call.output())}, [=] { return work_of(dtype, pass); },
        [=](CallContext& context) {
          context.backend.algorithms().count(
              dtype, {context.at(0), context.at<std::uint32_t>(1), pass.size, pass.chunk, pass.bins});
        });
  };
  return sum(call({"bincount", run}, {dense(slots)}, {DType::UInt32, {pass.chunks(), bins}}), {.axes = {0}}).evaluate();
}

/// For each position in `shape`, how many of `slots` name it, or the sum of their weights.
Array tally(const Dims& shape, const Array& slots, const std::optional<Array>& weights, DType count_type) {
  if (!weights && slots.size() > 0 && product(shape) <= CountPass::max_bins) {
    return reshape(count_in_chunks(slots, product(shape)), shape).cast(count_type).copy();
  }
  Array totals = zeros(shape, weights ? DType::DFloat : count_type, slots.device());
  scatter_add(totals, {slots}, weights ? Operand(*weights) : Operand(1));
  return weights && weights->dtype() == DType::SFloat ? totals.cast(DType::SFloat) : totals;
}

/// The shape of the elements that are counted.
Dims counted_shape(const Array& array, const std::optional<Array>& weights) {
  if (array.rank() == 0 || (weights && weights->rank() == 0)) {
    throw DimensionError("bincount: the array and its weights need an axis to count along");
  }
  if (array.size() == 0) fail<ShapeError>("bincount: cannot count an empty array, of shape {}", array.shape());
  if (!weights) return array.shape();
  check_same_device("bincount", array, *weights);
  if (weights->shape().back() != array.shape().back()) {
    fail<ShapeError>("bincount: shape {} and weights of shape {} differ in their last axis", array.shape(),
                     weights->shape());
  }
  return broadcast_shapes("bincount", array.shape(), weights->shape());
}

std::int64_t bins_needed(const Array& array) {
  const Bounds extremes = extremes_of(array);
  if (extremes.least < 0)
    fail<ArgumentError>("bincount: the elements must not be negative, but one is {}",
                        static_cast<std::int64_t>(extremes.least));
  const auto greatest = static_cast<std::uint64_t>(extremes.greatest);
  if (greatest >= INT64_MAX) fail<ArgumentError>("bincount: {} is too large to have a bin", greatest);
  return static_cast<std::int64_t>(greatest) + 1;
}

void check_edges(const Array& edges) {
  check_ordered("histogram", edges.dtype());
  if (edges.rank() != 1 || edges.size() < 2) {
    fail<ShapeError>("histogram: the edges have shape {}, not one axis of 2 or more", edges.shape());
  }
  const Array ascends = edges[{Range{0, -2}}] <= edges[{Range{1, -1}}];
  if (is_tracing()) return check_in_replay(~ascends, {ErrorKind::Argument, "histogram: the edges must ascend"});
  if (all_of(ascends).item<bool>()) return;
  const auto fault = argmin(ascends).item<std::int64_t>();
  fail<ArgumentError>("histogram: the edges must ascend, but {} is followed by {}", edges[{fault}].item<double>(),
                      edges[{fault + 1}].item<double>());
}

}  // namespace

Array bincount(const Array& array, const std::optional<Array>& weights, std::int64_t least_length) {
  if (!is_integer(array.dtype())) fail<TypeError>("bincount is not defined for {}", array.dtype());
  if (least_length < 0) fail<ArgumentError>("bincount: the least length, {}, is negative", least_length);
  Dims shape = counted_shape(array, weights);
  const DType count_type = shape.back() <= UINT32_MAX ? DType::UInt32 : DType::UInt64;

  const EngineGuard guard(engine_of(array));
  Dims rows = shape;
  rows.back() = 1;
  shape.back() = std::max(bins_needed(array), least_length);
  checked_size(shape);
  if (product(rows) == 1 && array.rank() == rows.size()) return tally(shape, array, weights, count_type);
  const Array row_starts = seq(rows, 0, shape.back(), DType::Int64, array.device());
  return tally(shape, row_starts + array.cast(DType::Int64), weights, count_type);
}

Array histogram(const Array& array, const Array& edges, const std::optional<Array>& weights) {
  check_ordered("histogram", array.dtype());
  check_same_device("histogram", array, edges);
  if (weights) check_same_device("histogram", array, *weights);
  if (weights && weights->shape() != array.shape()) {
    fail<ShapeError>("histogram: weights of shape {} do not fit shape {}", weights->shape(), array.shape());
  }
  const EngineGuard guard(engine_of(array));
  check_edges(edges.evaluate());  // which refuses too many before they are scanned

  // The first slot is for what lies below the bins, and the last for what lies above them or is NaN.
  const std::int64_t bins = edges.size() - 1;
  const Array is_on_last_edge = array == edges[{-1}];
  const Array slots = where(is_on_last_edge, bins, searchsorted(edges, array, Side::Right));
  return tally({bins + 2}, slots, weights, DType::Int64)[{Range{1, -2}}].copy();
}

}  // namespace curium
