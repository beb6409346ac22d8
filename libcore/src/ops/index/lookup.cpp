#include "ops/index/lookup.hpp"

#include <algorithm>

#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"
#include "curium/selection.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "ops/reduce/measuring.hpp"
#include "support/message.hpp"

namespace curium::detail {

namespace {

[[noreturn]] void refuse_index(const Array& index, std::size_t axis, const Dims& shape) {
  if (is_float(index.dtype()) && any_of(~is_finite(index)).item<bool>())
    fail<IndexError>("an index for axis {} of shape {} is NaN or infinite", axis, shape);
  constexpr const char* pattern = "index {} is out of range for axis {} of shape {}";
  if (is_unsigned(index.dtype())) fail<IndexError>(pattern, max(index).item<std::uint64_t>(), axis, shape);
  const Array positions = index.cast(DType::Int64);
  const auto highest = max(positions).item<std::int64_t>();
  fail<IndexError>(pattern, highest >= shape[axis] ? highest : min(positions).item<std::int64_t>(), axis, shape);
}

/// A bad index becomes 0.
Array positions_in_trace(const Array& index, std::size_t axis, const Dims& shape) {
  const std::int64_t length = shape[axis];
  if (length == 0) fail<IndexError>("every index is out of range for axis {} of shape {}", axis, shape);
  Array given =
      index.dtype() == DType::UInt64 ? minimum(index, INT64_MAX).cast(DType::Int64) : index.cast(DType::Int64);
  if (is_float(index.dtype())) given = where(is_nan(index), INT64_MIN, given);
  const Array is_bad = (given < -length) | (given >= length);
  if (!is_checked_in_replay(index, {-length, length - 1}))
    check_in_replay(
        is_bad, {ErrorKind::Index, "index ", message(" is out of range for axis {} of shape {}", axis, shape)}, given);
  return where(is_bad, 0, where(given < 0, given + length, given));
}

}  // namespace

Array checked_positions(const Array& index, std::size_t axis, const Dims& shape) {
  const std::int64_t length = shape[axis];
  if (index.dtype() == DType::Bit) {
    if (index.size() == length) return nonzero(index).cast(DType::Int64);
    fail<IndexError>("a mask of {} elements does not fit axis {} of shape {}", index.size(), axis, shape);
  }

  const EngineGuard guard(engine_of(index));
  const std::optional<Bounds> bounds = bounds_within(index, {-length, length - 1});
  if (!bounds && is_tracing()) return positions_in_trace(index, axis, shape);
  if (!bounds) refuse_index(index, axis, shape);
  const Array given = index.cast(DType::Int64);
  return bounds->least >= 0 ? given : where(given < 0, given + length, given);
}

Array look_up(const Array& array, const Layout& layout, std::span<const Lookup> lookups) {
  const EngineGuard guard(engine_of(array));
  // These steps are the whole cost of a small gather, so they are built as nodes, with no array for each.
  Engine& engine = engine_of(array);
  NodeView offsets = positions(engine, layout);
  for (const Lookup& lookup : lookups) {
    NodeView term = node_view(lookup.positions);
    Layout spread = Layout::still(layout.shape);
    std::ranges::copy(term.layout.strides, spread.strides.begin() + lookup.first_axis);
    spread.offset = term.layout.offset;
    term.layout = std::move(spread);
    if (lookup.stride != 1)
      term = applied(Op::Multiply, std::move(term), index_constant(engine, lookup.stride, layout.shape));
    offsets = applied(Op::Add, std::move(offsets), std::move(term));
  }
  return with_positions(array, std::move(offsets.node), std::ranges::any_of(lookups, [](const Lookup& lookup) {
                          return lookup.may_repeat && lookup.positions.size() > 1;
                        }));
}

}  // namespace curium::detail
