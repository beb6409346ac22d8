#pragma once

#include <algorithm>

#include "array/axis_group.hpp"
#include "array/layout.hpp"
#include "backend/kernel.hpp"

namespace curium::detail {

struct FoldOrder {
  Fold fold;
  Dims axes;  ///< the kept ones first
};

/// Settles the order of summation from the caller's view alone.
inline FoldOrder order_fold(const Layout& layout, Reducer reducer, const AxisGroup& reduced) {
  Dims order;
  for (std::int64_t axis = 0; axis < std::ssize(layout.shape); ++axis) {
    if (!reduced.contains(axis)) order.push_back(axis);
  }
  Fold fold{reducer, order.size(), true};
  for (const std::int64_t axis : layout.axes_by_stride()) {
    if (reduced.contains(axis)) order.push_back(axis);
    if (layout.shape[axis] > 1 && layout.strides[axis] != 0) fold.reduced_axis_is_fastest = reduced.contains(axis);
  }
  if (finds_position(reducer)) std::sort(order.begin() + fold.kept_rank, order.end());
  return {fold, order};
}

}  // namespace curium::detail
