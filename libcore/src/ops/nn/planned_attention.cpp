#include <limits>

#include "curium/arranging.hpp"
#include "curium/elementwise.hpp"
#include "curium/shaping.hpp"
#include "graph/engine_guard.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/nn/attending.hpp"
#include "ops/nn/operands.hpp"
#include "ops/nn/planned.hpp"
#include "support/digest.hpp"

namespace curium::detail {

namespace {

constexpr std::int64_t row_alignment = 16;

constexpr std::int64_t most_decoded_queries = 2;

// Each new length needs one of the library's plans, which takes about a second.
constexpr double least_library_scores = 1 << 25;
constexpr std::int64_t least_library_keys = 512;
constexpr double least_library_backward_scores = 1 << 22;

/// Where the rows lie, if they are dense and aligned there. The queries, keys and values are often pending copies of
/// parts of one product.
NodeView aligned_rows_of(const Array& array, bool may_repeat) {
  const auto suits = [&](const NodeView& view) {
    const auto& [shape, strides, offset] = view.layout;
    const auto is_aligned = [&](std::int64_t count) { return bytes_of(count, array.dtype()) % row_alignment == 0; };
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (shape[axis] > 1 && (!is_aligned(strides[axis]) || strides[axis] < (may_repeat ? 0 : 1))) return false;
    }
    return strides[3] == 1 && is_aligned(offset);
  };
  const NodeView own = node_view(array);
  NodeView view = own;
  for (auto source = beneath_copy(view); source && suits(*source); source = beneath_copy(view)) view = *source;
  return suits(view) ? view : copy_of(own);
}

/// As a plan takes it: from its first element, and with aligned strides on the axes of length 1 too.
Layout for_plan(Layout layout) {
  layout.offset = 0;
  const std::int64_t extent = round_up(layout.span().end, row_alignment);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (layout.shape[axis] == 1) layout.strides[axis] = extent;
  }
  return layout;
}

/// One call of a plan.
class PlannedAttention {
 public:
  PlannedAttention(const AttentionOperands& operands, Attention::Method method, bool is_backward = false)
      : engine_(engine_of(operands.query)) {
    const bool is_own = method != Attention::Method::ByLibrary;
    const auto rows = [&](const Array& array) { return aligned_rows_of(array, is_own && !is_backward); };
    const std::array views{rows(operands.query), rows(operands.key), rows(operands.value)};
    std::ranges::copy(views, slots_.begin());
    const Layout& query = operands.query.impl().layout;
    job = {.method = method,
           .dtype = operands.query.dtype(),
           .query = for_plan(views[0].layout),
           .key = for_plan(views[1].layout),
           .value = for_plan(views[2].layout),
           .has_heads_inside = query.shape[1] > 1 && query.shape[2] > 1 && query.strides[1] < query.strides[2],
           .mask = std::nullopt,
           .diagonal = operands.diagonal,
           .scale = operands.scale,
           .is_backward = is_backward};
    if (!operands.mask) return;
    const Dims scores{query.shape[0], query.shape[1], query.shape[2], operands.keys()};
    const DType mask_type = operands.mask->dtype();
    const Array mask =
        mask_type == DType::Bit || mask_type == job.dtype ? *operands.mask : operands.mask->cast(wide_type(job.dtype));
    NodeView view = node_view(broadcast_to(is_own ? mask : dense_bias(mask, operands.keys()), scores));
    slots_[Attention::Mask] = view;
    view.layout.offset = 0;
    job.mask = {view.node->dtype, view.layout};
  }

  Networks::Plan plan() const { return engine_.backend().networks().plan_attention(job); }

  void reads(Attention::Slot slot, const Array& array) {
    const NodeView view = dense(array);
    slots_.at(slot) = view.layout.offset == 0 ? view : copy_of(view);
  }

  /// `shape` has the heads before the length.
  void writes(Attention::Slot slot, Dims shape) {
    if (job.has_heads_inside) std::swap(shape[1], shape[2]);
    slots_.at(slot) = Output{job.dtype, shape};
  }

  std::vector<Array> run(const Networks::Plan& plan) const {
    return call_plan(job.is_backward ? "attention backward" : "attention", plan, slots_,
                     digest_of(job.diagonal.value_or(INT64_MAX), std::bit_cast<std::uint64_t>(job.scale)));
  }

  std::optional<AttentionResult> forward() {
    const Networks::Plan found = plan();
    if (!found) return std::nullopt;
    const Dims shape = job.output().shape;
    writes(Attention::Output, shape);
    if (job.gives_statistics) slots_[Attention::Statistics] = Output{DType::SFloat, {shape[0], shape[1], shape[2]}};
    const std::vector<Array> results = run(found);
    return AttentionResult{results.front(), job.has_heads_inside,
                           job.gives_statistics ? std::optional(results.back()) : std::nullopt};
  }

  std::optional<Cotangents> backward(const AttentionResult& result, const Array& cotangent) {
    job.has_heads_inside = result.has_heads_inside;
    const Networks::Plan found = plan();
    if (!result.statistics || !found) return std::nullopt;
    reads(Attention::Output, result.stored);
    reads(Attention::Statistics, *result.statistics);
    reads(Attention::OfOutput, cotangent);
    writes(Attention::OfQuery, job.query.shape);
    writes(Attention::OfKey, job.key.shape);
    writes(Attention::OfValue, job.value.shape);
    Cotangents cotangents(4);
    std::ranges::transform(run(found), cotangents.begin(), [&](const Array& part) {
      return result.has_heads_inside ? transpose(part, {0, 2, 1, 3}) : part;
    });
    return cotangents;
  }

  Attention job{};

 private:
  /// Terms to add, in new rows that are aligned.
  Array dense_bias(const Array& mask, std::int64_t keys) const {
    const Array terms =
        mask.dtype() == DType::Bit ? where(mask, 0.0, -std::numeric_limits<double>::infinity()).cast(job.dtype) : mask;
    Dims shape = mask.shape();
    shape.back() = keys;
    const Array rows = broadcast_to(terms, shape);
    const std::int64_t spare = round_up(keys, row_alignment / bytes_of(1, job.dtype)) - keys;
    const bool is_ready = spare == 0 && rows.is_contiguous() && rows.impl().layout.offset == 0;
    return is_ready ? rows : take_columns(pad(rows, {0, 0, 0, 0}, {0, 0, 0, spare}), 0, keys);
  }

  Engine& engine_;
  std::array<PlanSlot, Attention::SlotCount> slots_;
};

bool has_aligned_rows(const AttentionOperands& operands) {
  const auto is_aligned = [](const Array& array) {
    return bytes_of(columns_of(array), array.dtype()) % row_alignment == 0;
  };
  return engine_of(operands.query).capabilities.has_network_plans && is_aligned(operands.query) &&
         is_aligned(operands.value);
}

}  // namespace

bool suits_library(const AttentionOperands& operands) {
  return operands.scores() >= least_library_scores && operands.keys() >= least_library_keys &&
         rows_of(operands.query) > most_decoded_queries && is_half(operands.query.dtype()) &&
         has_aligned_rows(operands);
}

std::optional<AttentionResult> own_attention(const AttentionOperands& operands, bool needs_pullback) {
  if (!has_aligned_rows(operands)) return std::nullopt;
  // Reading every key anew for each query is the quickest way up to so many elements in all.
  const double most_reads = is_half(operands.query.dtype()) ? 1 << 22 : 1 << 24;
  const bool is_small =
      rows_of(operands.query) <= most_decoded_queries || operands.scores() * columns_of(operands.query) <= most_reads;
  const EngineGuard guard(engine_of(operands.query));
  PlannedAttention call(operands, is_small ? Attention::Method::ByQuery : Attention::Method::ByTile);
  call.job.gives_statistics = needs_pullback && !is_small;
  return call.forward();
}

std::optional<AttentionResult> library_attention(const AttentionOperands& operands, bool needs_pullback) {
  const EngineGuard guard(engine_of(operands.query));
  PlannedAttention call(operands, Attention::Method::ByLibrary);
  call.job.gives_statistics = needs_pullback;
  return call.forward();
}

std::optional<Cotangents> fused_cotangents(const AttentionOperands& operands, const AttentionResult& result,
                                           const Array& cotangent) {
  if (!result.statistics) return std::nullopt;
  const EngineGuard guard(engine_of(operands.query));
  const auto by = [&](Attention::Method method) {
    return PlannedAttention(operands, method, true).backward(result, cotangent);
  };
  std::optional<Cotangents> own = by(Attention::Method::ByTile);
  // The library trusts the statistics, which huge terms of a mask leave too coarse.
  const bool adds_mask = operands.mask && operands.mask->dtype() != DType::Bit;
  if (own || adds_mask || operands.scores() < least_library_backward_scores) return own;
  return by(Attention::Method::ByLibrary);
}

}  // namespace curium::detail
