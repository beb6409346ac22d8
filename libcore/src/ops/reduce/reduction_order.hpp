#pragma once

#include <algorithm>
#include <utility>

#include "graph/build.hpp"
#include "ir/kernel.hpp"
#include "ops/shape/axis_group.hpp"
#include "types/layout.hpp"

namespace curium::detail {

struct ReductionOrder {
  ReduceSpec reduction;
  Dims axes;  ///< the kept ones first
};

/// Fixes the order of summation from the caller's view alone.
inline ReductionOrder order_reduction(const Layout& layout, Reducer reducer, const AxisGroup& reduced) {
  Dims order;
  for (std::int64_t axis = 0; axis < std::ssize(layout.shape); ++axis) {
    if (!reduced.contains(axis)) order.push_back(axis);
  }
  ReduceSpec reduction{reducer, order.size(), true};
  for (const std::int64_t axis : layout.axes_by_stride()) {
    if (reduced.contains(axis)) order.push_back(axis);
    if (layout.shape[axis] > 1 && layout.strides[axis] != 0) reduction.reduced_axis_is_fastest = reduced.contains(axis);
  }
  if (finds_position(reducer)) std::sort(order.begin() + reduction.kept_rank, order.end());
  if (!reduction.reduced_axis_is_fastest) {
    Dims by_rows = order;
    std::rotate(by_rows.begin(), by_rows.begin() + reduction.kept_rank, by_rows.end());
    reduction.rows_adjoin = layout.permuted(by_rows).is_contiguous();
  }
  return {reduction, order};
}

inline NodePtr ordered_reduce_node(NodeView source, Reducer reducer, const AxisGroup& reduced, DType dtype,
                                   const Dims& shape) {
  const auto [reduction, axes] = order_reduction(source.layout, reducer, reduced);
  source.layout = source.layout.permuted(axes);
  return reduce_node(std::move(source), reduction, dtype, shape);
}

}  // namespace curium::detail
