#include "ops/nn/operands.hpp"

#include <numeric>

#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"
#include "curium/shaping.hpp"
#include "graph/engine_guard.hpp"
#include "graph/evaluate.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "ops/reduce/measuring.hpp"
#include "support/message.hpp"

namespace curium::detail {

void check_floats(std::string_view operation, std::string_view name, const Array& array) {
  if (!is_float(array.dtype()))
    fail<TypeError>("{}: the {} is {}; cast it to a float type", operation, name, array.dtype());
}

void check_parameter(std::string_view operation, std::string_view name, const std::optional<Array>& parameter,
                     const Dims& shape, const Array& input) {
  if (!parameter) return;
  check_floats(operation, name, *parameter);
  check_same_device(operation, input, *parameter);
  if (parameter->shape() != shape)
    fail<ShapeError>("{}: the {} has shape {}, not {}", operation, name, parameter->shape(), shape);
}

void check_setting(std::string_view operation, std::string_view name, double value, double least, double most) {
  if (value >= least && value <= most) return;
  if (std::isinf(most)) fail<ArgumentError>("{}: {} is {}, but must be at least {}", operation, name, value, least);
  fail<ArgumentError>("{}: {} is {}, but must be from {} to {}", operation, name, value, least, most);
}

Array checked_classes(std::string_view operation, std::string_view name, const Array& indices, std::int64_t count) {
  if (!is_integer(indices.dtype()))
    fail<TypeError>("{}: each {} must be an integer, not {}", operation, name, indices.dtype());
  const EngineGuard guard(engine_of(indices));
  if (indices.size() == 0 || bounds_within(indices, {0, count - 1})) return indices.cast(DType::Int64);

  const Array given =
      indices.dtype() == DType::UInt64 ? minimum(indices, INT64_MAX).cast(DType::Int64) : indices.cast(DType::Int64);
  const Array is_bad = (given < 0) | (given >= count);
  const std::string before = message("{}: {} ", operation, name);
  const std::string after = message(" is out of range; there are {}, counted from 0", count);
  if (!is_tracing() || count == 0) {
    const Array offenders = where(is_bad, given, INT64_MIN);
    throw IndexError(before + (is_tracing() ? "each" : std::to_string(max(offenders).item<std::int64_t>())) + after);
  }
  if (!is_checked_in_replay(indices, {0, count - 1})) check_in_replay(is_bad, {ErrorKind::Index, before, after}, given);
  return where(is_bad, 0, given);
}

Array moved_axis(const Array& array, std::size_t from, std::size_t to) {
  if (from == to) return array;
  Dims order = array.shape();
  std::iota(order.begin(), order.end(), 0);
  if (from < to) std::rotate(order.begin() + from, order.begin() + from + 1, order.begin() + to + 1);
  if (from > to) std::rotate(order.begin() + to, order.begin() + from, order.begin() + from + 1);
  return with_layout(array, array.impl().layout.permuted(order));
}

WorkingOrder::WorkingOrder(const Array& input)
    : is_channels_last_(input.rank() >= 3 && input.is_contiguous() &&
                        has_channels_last(untaped([&] { return node_view(input); }))) {}

Array as_result(const Array& view) {
  View own = view.impl();
  own.is_derived = false;
  return Array(make_recycled<View>(std::move(own)));
}

Array keeping_layout(const Array& input, const std::function<Array(const Array&)>& compute) {
  if (!lies_last(input, 1)) return compute(input);
  const std::size_t last = input.rank() - 1;
  return as_result(moved_axis(compute(moved_axis(input, 1, last)), last, 1));
}

std::optional<NodeView> beneath_copy(const NodeView& view) {
  if (view.node->kind != Node::Kind::Cast) return std::nullopt;
  const Edge& source = view.node->operands.front();
  if (source.node->dtype != view.node->dtype ||
      (source.node->is_expression() && source.node->size() > view.node->size()))
    return std::nullopt;
  std::optional<Layout> layout = compose(view.layout, source.layout);
  return layout ? std::optional(NodeView{source.node, std::move(*layout)}) : std::nullopt;
}

void store_for_reuse(const Array& array) {
  const EngineGuard guard(engine_of(array));
  NodePtr node = untaped([&] { return node_view(array).node; });
  while (node->kind == Node::Kind::Cast && node->operands.front().layout.is_contiguous()) {
    NodePtr source = node->operands.front().node;
    if (source->size() != node->size() || source->bytes() > node->bytes()) break;
    node = std::move(source);
  }
  evaluate(*node);
}

void start_now(std::span<const std::optional<Array>> cotangents) {
  std::vector<Array> arrays;
  for (const std::optional<Array>& cotangent : cotangents) {
    if (cotangent) arrays.push_back(*cotangent);
  }
  untaped([&] { evaluate_all(arrays); });
}

}  // namespace curium::detail
