// Points on the line between two values.
#pragma once

#include "curium/elementwise.hpp"

namespace curium::detail {

/// The point at `share` of the way from `low` to `high`, also where their difference overflows.
inline Array point_between(const Array& low, const Array& high, const Array& share) {
  const Array gap = high - low;
  return where(is_finite(gap), low + share * gap, low * (1 - share) + high * share);
}

}  // namespace curium::detail
