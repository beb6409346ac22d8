#include "graph/nesting.hpp"

#include <algorithm>

#include "ir/reduction_split.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

/// Each is another pass over its row, with its own copy of the code that it reduces.
constexpr int max_folds = 8;

/// A thread that folds alone keeps a state for each thread that it stands in for.
constexpr std::int64_t max_stand_ins = 4;

FoldCut cut_of(const Node& reduction) {
  return cut_fold(reduction.size(), reduced_length(reduction), reduction.fold,
                  lanes_of(reduction.operands[0].node->dtype));
}

/// The stride of the operand's one reduced axis, if it has no other, and the fold is one chunk, of a pack at least.
std::optional<std::int64_t> inner_stride(const Node& reduction) {
  const Layout& operand = reduction.operands[0].layout;
  const std::int64_t length = reduced_length(reduction);
  const FoldCut cut = cut_of(reduction);
  if (length == 1 || cut.chunks > 1 || (reduction.fold.reduced_axis_is_fastest && length < cut.lanes))
    return std::nullopt;
  for (std::size_t axis = reduction.fold.kept_rank; axis < operand.rank(); ++axis) {
    if (operand.shape[axis] == length) return operand.strides[axis];
  }
  return std::nullopt;
}

bool folds_rows(const Node& reduction) { return reduction.fold.reduced_axis_is_fastest && inner_stride(reduction); }

bool folds_alone(const Node& reduction) {
  return reduction.operands[0].node->footprint.expands && inner_stride(reduction) &&
         cut_of(reduction).sharers <= max_stand_ins;
}

Layout kept_part(const Node& reduction) {
  const auto& [shape, strides, offset] = reduction.operands[0].layout;
  const std::size_t rank = reduction.fold.kept_rank;
  return {Dims(std::span(shape.begin(), rank)), Dims(std::span(strides.begin(), rank)), offset};
}

/// Whether each of the layout's axes runs along one of the kept ones. What is under the reduction can then be fused
/// wherever it could have been in a kernel of its own.
bool keeps_axes(const Node& reduction, const Layout& layout) {
  Layout padded{kept_part(reduction).shape, {}};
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
  const auto operand = std::ranges::find_if(node.operands, [&](const Edge& edge) {
    return node.is_fusible(edge) && edge.node->footprint.reduction_levels > 0;
  });
  return operand != node.operands.end() ? reduction_beneath(*operand->node, outputs) : nullptr;
}

}  // namespace

std::int64_t reduced_length(const Node& reduction) { return reduction.operands[0].layout.size() / reduction.size(); }

bool may_nest(const Node& reduction) { return folds_rows(reduction) || folds_alone(reduction); }

Nesting::Mode Nesting::mode_for(const Node& node) {
  if (node.engine.device().is_cpu() || node.footprint.reduction_levels == 0) return Mode::None;
  if (node.kind != Node::Kind::Reduce) return Mode::PerRow;
  if (node.footprint.reduction_levels == 1) return Mode::None;
  // A variance is a map over its rows, with two folds for each.
  const Node* const earlier = reduction_beneath(*node.operands[0].node, node.size());
  return earlier != nullptr && folds_rows(*earlier) && folds_rows(node) ? Mode::PerRow : Mode::PerPoint;
}

bool Nesting::has_row_beneath(const Node& node, const Layout& layout) const {
  const Node* const reduction = mode_ == Mode::PerRow ? reduction_beneath(node, node.size()) : nullptr;
  return reduction != nullptr && admits(*reduction, layout);
}

bool Nesting::admits(const Node& reduction, const Layout& layout) const {
  if (mode_ == Mode::None || folds_ == max_folds || !inner_stride(reduction) || !keeps_axes(reduction, layout))
    return false;
  if (mode_ == Mode::PerPoint) return folds_alone(reduction) && !layout.repeats();
  const std::size_t rank = rank_of_rows(layout);
  const std::int64_t rows = product({layout.shape.begin(), rank});
  const bool is_like_the_others = !row_rank_ || (rank == row_rank_ && cut_of(reduction).sharers == sharers_);
  // A row that is much longer than the fold would be left to too few threads.
  return folds_rows(reduction) && is_like_the_others && rows == layout.distinct_size() &&
         layout.size() / rows <= 2 * reduced_length(reduction);
}

std::optional<Layout> Nesting::admit(const Node& reduction, const Layout& layout) {
  std::optional<Layout> operand = admits(reduction, layout) ? compose(layout, kept_part(reduction)) : std::nullopt;
  if (!operand) return std::nullopt;
  ++folds_;
  if (mode_ == Mode::PerRow) {
    row_rank_ = rank_of_rows(layout);
    sharers_ = cut_of(reduction).sharers;
    std::fill(operand->shape.begin() + *row_rank_, operand->shape.end(), 1);
  }
  operand->shape.back() = reduced_length(reduction);
  operand->strides.back() = inner_stride(reduction).value_or(0);
  return operand;
}

}  // namespace curium::detail
