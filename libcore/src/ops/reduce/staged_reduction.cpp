#include "ops/reduce/staged_reduction.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <vector>

#include "ops/reduce/reduction_order.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

/// The first stage must leave so many times fewer elements.
constexpr std::int64_t least_shrinkage = 32;

/// And no more than this, since its source may be an expression far larger than memory.
constexpr std::int64_t most_partial_results = std::int64_t{1} << 22;

/// The sum of so many 16-bit integers fits an Int32.
constexpr std::int64_t most_narrow_addends = std::int64_t{1} << 15;

constexpr std::int64_t short_reduced_run = 128;
constexpr std::int64_t short_kept_run_bytes = 64;
constexpr std::int64_t narrowest_part = 4;
constexpr std::int64_t widest_part = 256;

/// Axes of one kind that follow each other in memory.
struct Run {
  bool is_reduced;
  Dims axes = {};
  std::int64_t length = 1;
};

/// From the fastest to the slowest.
std::vector<Run> runs_of(const Layout& layout, const AxisGroup& reduced) {
  std::vector<Run> runs;
  Dims axes = layout.axes_by_stride();
  std::reverse(axes.begin(), axes.end());
  for (const std::int64_t axis : axes) {
    if (layout.shape[axis] == 1 || layout.strides[axis] == 0) continue;
    if (runs.empty() || runs.back().is_reduced != reduced.contains(axis)) runs.push_back({reduced.contains(axis)});
    runs.back().axes.push_back(axis);
    runs.back().length *= layout.shape[axis];
  }
  return runs;
}

DType state_type(Reducer reducer, DType input, std::int64_t count) {
  if (reducer != Reducer::Sum && reducer != Reducer::Product) return result_type(reducer, input, count);
  const bool fits_int32 = !is_float(input) && size_of(input) <= 2 && count <= most_narrow_addends;
  if (reducer == Reducer::Sum && fits_int32) return DType::Int32;
  return is_float(input) || is_complex(input) ? promote(input, DType::DFloat) : result_type(reducer, input, 0);
}

/// Reduces the reduced axes of the source but the `spared` ones.
LastStage reduce_all_but(NodeView source, Reducer reducer, const Dims& reduced, const Dims& spared) {
  Dims slower;
  for (const std::int64_t axis : reduced) {
    if (std::ranges::find(spared, axis) == spared.end()) slower.push_back(axis);
  }
  const AxisGroup group("reduce", source.layout.shape, slower);
  const DType dtype = state_type(reducer, source.node->dtype, group.length());
  const Dims shape = group.reduced_shape(/*keepdims=*/true);
  return {whole(ordered_reduce_node(std::move(source), reducer, group, dtype, shape)), {"reduce", shape, spared}};
}

/// The layout with `axis` as two, of which the second has that length.
Layout split(const Layout& layout, std::size_t axis, std::int64_t part) {
  Layout result{{}, {}, layout.offset};
  for (std::size_t index = 0; index < layout.rank(); ++index) {
    if (index == axis) result.add_axis(layout.shape[index] / part, layout.strides[index] * part);
    result.add_axis(index == axis ? part : layout.shape[index], layout.strides[index]);
  }
  return result;
}

Dims members_of(const AxisGroup& group, const Layout& layout) {
  Dims members;
  for (std::int64_t axis = 0; axis < std::ssize(layout.shape); ++axis) {
    if (group.contains(axis)) members.push_back(axis);
  }
  return members;
}

/// The first stage keeps a part of one reduced axis, which lengthens the run of outputs.
LastStage reduce_all_but_part(const NodeView& source, Reducer reducer, Dims reduced, std::int64_t axis,
                              std::int64_t part) {
  for (std::int64_t& member : reduced) member += member > axis ? 1 : 0;
  return reduce_all_but({source.node, split(source.layout, axis, part)}, reducer, reduced, {axis + 1});
}

/// Bytes that are read across the gaps between rows take longer to put together than to add. So the first stage has
/// each row alone.
std::optional<LastStage> reduce_rows_apart(const NodeView& source, Reducer reducer, const AxisGroup& reduced,
                                           const Run& fastest) {
  const Layout& layout = source.layout;
  if (reducer != Reducer::Sum || size_of(source.node->dtype) > 1 || !fastest.is_reduced || fastest.axes.size() < 2)
    return std::nullopt;
  const std::int64_t axis = fastest.axes[0];
  const std::int64_t length = layout.shape[axis];
  const bool has_gaps = layout.strides[fastest.axes[1]] != layout.strides[axis] * length;
  if (!has_gaps || length < least_shrinkage || layout.size() / length > most_partial_results) return std::nullopt;
  const Dims members = members_of(reduced, layout);
  Dims others;
  std::ranges::remove_copy(members, std::back_inserter(others), axis);
  return reduce_all_but(source, reducer, members, others);
}

}  // namespace

std::optional<LastStage> reduce_first_stage(const NodeView& source, Reducer reducer, const AxisGroup& reduced) {
  const Layout& layout = source.layout;
  if (layout.size() < least_tuned_size || !source.node->engine.capabilities.stages_reductions ||
      finds_position(reducer) || reducer == Reducer::CompensatedSum || layout.rank() == max_rank)
    return std::nullopt;
  const std::vector<Run> runs = runs_of(layout, reduced);
  if (runs.empty()) return std::nullopt;
  if (runs.size() < 3) return reduce_rows_apart(source, reducer, reduced, runs.front());

  const Run& fastest = runs.front();
  const std::int64_t outputs = layout.size() / reduced.length();
  const std::int64_t most_spared = std::min(reduced.length() / least_shrinkage, most_partial_results / outputs);
  if (fastest.is_reduced) {
    if (fastest.length >= short_reduced_run || fastest.length > most_spared) return std::nullopt;
    return reduce_all_but(source, reducer, members_of(reduced, layout), fastest.axes);
  }
  const std::int64_t axis = runs[1].axes[0];
  const std::int64_t part = std::gcd(layout.shape[axis], std::min(power_of_two_below(most_spared), widest_part));
  if (bytes_of(fastest.length, source.node->dtype) >= short_kept_run_bytes || part < narrowest_part)
    return std::nullopt;
  return reduce_all_but_part(source, reducer, members_of(reduced, layout), axis, part);
}

}  // namespace curium::detail
