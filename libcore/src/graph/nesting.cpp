#include "graph/nesting.hpp"

#include <algorithm>

#include "ir/reduction_split.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

/// Each is another pass over its row, with its own copy of the code that it reduces.
constexpr int max_reductions = 8;

/// A thread that reduces alone keeps a state for each thread that it stands in for.
constexpr std::int64_t max_states_per_thread = 4;

ReductionSplit split_of(const Node& inner) {
  return split_reduction(inner.size(), reduced_length(inner), inner.reduction,
                         vector_width_of(inner.operands[0].node->dtype));
}

/// The stride of the operand's one reduced axis, if it has no other, and the reduction is one chunk, of a vector at
/// least.
std::optional<std::int64_t> inner_stride(const Node& inner) {
  const Layout& operand = inner.operands[0].layout;
  const std::int64_t length = reduced_length(inner);
  const ReductionSplit split = split_of(inner);
  if (length == 1 || split.chunks > 1 || (inner.reduction.reduced_axis_is_fastest && length < split.vector_width))
    return std::nullopt;
  for (std::size_t axis = inner.reduction.kept_rank; axis < operand.rank(); ++axis) {
    if (operand.shape[axis] == length) return operand.strides[axis];
  }
  return std::nullopt;
}

bool reduces_rows(const Node& inner) { return inner.reduction.reduced_axis_is_fastest && inner_stride(inner); }

bool reduces_alone(const Node& inner) {
  return inner.operands[0].node->cost.expands && inner_stride(inner) &&
         split_of(inner).threads_per_output <= max_states_per_thread;
}

Layout kept_part(const Node& inner) {
  const auto& [shape, strides, offset] = inner.operands[0].layout;
  const std::size_t rank = inner.reduction.kept_rank;
  return {Dims(std::span(shape.begin(), rank)), Dims(std::span(strides.begin(), rank)), offset};
}

/// Whether each of the layout's axes runs along one of the kept ones. What is under the reduction can then be fused
/// wherever it could have been in a kernel of its own.
bool keeps_axes(const Node& inner, const Layout& layout) {
  Layout padded{kept_part(inner).shape, {}};
  padded.strides = Dims::filled(padded.rank(), 2);
  for (std::size_t axis = padded.rank(); axis-- > 1;)
    padded.strides[axis - 1] = padded.strides[axis] * padded.shape[axis] + (padded.shape[axis] > 1 ? 1 : 0);
  return compose(layout, padded).has_value();
}

/// The axes up to the last that it moves along.
std::size_t rank_of_rows(const Layout& layout) {
  std::size_t rank = layout.rank();
  while (rank > 0 && (layout.shape[rank - 1] == 1 || layout.strides[rank - 1] == 0)) --rank;
  return rank;
}

/// A pending reduction with that many outputs which the node is an element-wise function of, or null.
const Node* reduction_beneath(const Node& node, std::int64_t outputs) {
  if (node.kind == Node::Kind::Reduce) return node.size() == outputs ? &node : nullptr;
  // One path is followed, since the graph may share nodes many times over.
  const auto operand = std::ranges::find_if(
      node.operands, [&](const Edge& edge) { return node.is_fusible(edge) && edge.node->cost.reduction_levels > 0; });
  return operand != node.operands.end() ? reduction_beneath(*operand->node, outputs) : nullptr;
}

}  // namespace

std::int64_t reduced_length(const Node& inner) { return inner.operands[0].layout.size() / inner.size(); }

bool may_nest(const Node& inner) { return reduces_rows(inner) || reduces_alone(inner); }

Nesting::Mode Nesting::mode_for(const Node& node) {
  if (!node.engine.capabilities.nests_reductions || node.cost.reduction_levels == 0) return Mode::None;
  if (node.kind != Node::Kind::Reduce) return Mode::PerRow;
  if (node.cost.reduction_levels == 1) return Mode::None;
  // A variance is a map over its rows, with two reductions for each.
  const Node* const earlier = reduction_beneath(*node.operands[0].node, node.size());
  return earlier != nullptr && reduces_rows(*earlier) && reduces_rows(node) ? Mode::PerRow : Mode::PerPoint;
}

bool Nesting::nests_beneath(const Node& node, const Layout& layout) const {
  const Node* const inner = mode_ != Mode::None ? reduction_beneath(node, node.size()) : nullptr;
  return inner != nullptr && admits(*inner, layout);
}

bool Nesting::admits(const Node& inner, const Layout& layout) const {
  if (mode_ == Mode::None || reductions_ == max_reductions || !inner_stride(inner) || !keeps_axes(inner, layout))
    return false;
  if (mode_ == Mode::PerPoint) return reduces_alone(inner) && layout.size() <= max_short_axis * layout.distinct_size();
  const std::size_t rank = rank_of_rows(layout);
  const std::int64_t rows = product({layout.shape.begin(), rank});
  const bool is_like_the_others =
      !row_rank_ || (rank == row_rank_ && split_of(inner).threads_per_output == threads_per_output_);
  // A row that is much longer than the reduction would be left to too few threads.
  return reduces_rows(inner) && is_like_the_others && rows == layout.distinct_size() &&
         layout.size() / rows <= 2 * reduced_length(inner);
}

std::optional<Layout> Nesting::admit(const Node& inner, const Layout& layout) {
  std::optional<Layout> operand = admits(inner, layout) ? compose(layout, kept_part(inner)) : std::nullopt;
  if (!operand) return std::nullopt;
  ++reductions_;
  if (mode_ == Mode::PerRow) {
    row_rank_ = rank_of_rows(layout);
    threads_per_output_ = split_of(inner).threads_per_output;
    std::fill(operand->shape.begin() + *row_rank_, operand->shape.end(), 1);
  }
  operand->shape.back() = reduced_length(inner);
  operand->strides.back() = inner_stride(inner).value_or(0);
  return operand;
}

}  // namespace curium::detail
