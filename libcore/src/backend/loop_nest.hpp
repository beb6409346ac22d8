// Rewrites of a kernel's loop nest that leave its result as it is.
#pragma once

#include "backend/kernel.hpp"

namespace curium::detail {

/// Makes axis `axes[i]` the nest's axis `i`.
void reorder_axes(Kernel& kernel, const Dims& axes);

/// Merges neighbouring axes that every access walks as one, without changing the order of points.
/// One axis remains at least, and of a fold, one kept and one reduced.
void collapse_axes(Kernel& kernel);

}  // namespace curium::detail
