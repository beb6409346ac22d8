#include "transforms/grad/cotangent.hpp"

#include <algorithm>

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "curium/scatter.hpp"
#include "curium/shaping.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "ops/shape/composing.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

/// Half types would stop growing after some hundreds of parts.
DType sum_type(const Variable& variable) { return wide_type(variable.dtype); }

/// Undoes a broadcast, of the shape or of a write's source.
Array summed_to(const Array& part, const Dims& shape) {
  if (part.size() == product(shape)) return in_shape(part, shape);
  const std::size_t rank = std::max(part.rank(), shape.size());
  const Dims from = with_leading_ones(part.shape(), rank);
  const Dims to = with_leading_ones(shape, rank);
  Dims axes;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (from[axis] != to[axis]) axes.push_back(static_cast<std::int64_t>(axis));
  }
  return in_shape(sum(in_shape(part, from), {.axes = axes, .keepdims = true}), shape);
}

}  // namespace

void Cotangent::add(const Variable& variable, const View& view, const Array& part) {
  View distinct = view;
  for (std::size_t axis = 0; axis < view.layout.rank(); ++axis) {
    if (view.layout.strides[axis] == 0) distinct.layout.shape[axis] = 1;
  }
  // A part that comes alone stays as it is, so that a product can read it with no copy.
  const bool is_alone = !sum_ && part.dtype() == variable.dtype && part.size() == distinct.layout.size();
  const Array values = summed_to(is_alone ? part : part.cast(sum_type(variable)), distinct.layout.shape);
  const bool may_be_whole = !distinct.offsets && distinct.layout.size() == product(variable.shape);
  const std::optional<Dims> order = may_be_whole ? distinct.layout.dense_order() : std::nullopt;
  if (!order && takes_piece(distinct)) return pieces_.push_back({distinct.layout, values});
  add_pieces_to_sum(variable);
  if (!order) return scatter_add(view_on(writable(variable), distinct), {rest}, values);

  const Array whole = std::ranges::is_sorted(*order) ? values : transpose(values, *order);
  is_own_ = sum_.has_value();
  sum_ = sum_ ? in_shape(*sum_, whole.shape()) + whole : whole;
}

void Cotangent::add_own(const Variable& variable, const Array& whole) {
  if (sum_ || !pieces_.empty()) return add(variable, {nullptr, Layout::contiguous(whole.shape())}, whole);
  sum_ = whole;
  is_own_ = true;
}

bool Cotangent::takes_piece(const View& view) const {
  constexpr std::size_t most_pieces = 8;
  return !sum_ && !view.offsets && pieces_.size() < most_pieces && has_distinct_positions(view.layout) &&
         std::ranges::all_of(pieces_, [&](const Piece& piece) { return are_apart(piece.layout, view.layout); });
}

void Cotangent::add_pieces_to_sum(const Variable& variable) {
  for (const Piece& piece : std::exchange(pieces_, {}))
    scatter_add(view_on(writable(variable), {nullptr, piece.layout}), {rest}, piece.values);
}

Array Cotangent::total(const Variable& variable) const {
  if (!pieces_.empty()) {
    Engine& engine = Engine::of(variable.device);
    const EngineGuard guard(engine);
    std::int64_t covered = 0;
    for (const Piece& piece : pieces_) covered += piece.layout.size();
    Array whole = covered == product(variable.shape) ? array_of(allocate_node(engine, variable.dtype, variable.shape))
                                                     : zeros(variable.shape, variable.dtype, variable.device);
    for (const Piece& piece : pieces_) view_on(whole, {nullptr, piece.layout}).assign(piece.values);
    return whole;
  }
  return sum_ ? in_shape(*sum_, variable.shape).cast(variable.dtype)
              : zeros(variable.shape, variable.dtype, variable.device);
}

Array Cotangent::writable(const Variable& variable) {
  add_pieces_to_sum(variable);
  const DType dtype = sum_type(variable);
  Array own = !sum_ ? zeros(variable.shape, dtype, variable.device) : is_own_ ? *sum_ : sum_->cast(dtype).copy();
  sum_ = own;
  is_own_ = true;
  return whole_storage(own);
}

}  // namespace curium::detail
