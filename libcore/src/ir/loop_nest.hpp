// Transformations of a kernel's loop nest, which leave its result as it is, and queries on it.
#pragma once

#include <algorithm>

#include "ir/kernel.hpp"

namespace curium::detail {

/// Makes axis `axes[i]` the nest's axis `i`.
void reorder_axes(Kernel& kernel, const Dims& axes);

/// Merges neighbouring axes that every access walks as one, without changing the order of points.
/// One axis remains at least, and of a reduction or of rows, one on each side. An inner axis stays.
void collapse_axes(Kernel& kernel);

/// The loop nest, with an inner axis as long as its longest reduction.
Dims reach_of(const Kernel& kernel);

/// The points at which it computes anything: those of its inner reductions too, unless a row shares them.
inline std::int64_t points_of(const Kernel& kernel) {
  if (kernel.inner_reductions.empty()) return kernel.size();
  const std::int64_t length = reach_of(kernel).back();
  return kernel.row_rank ? std::max(kernel.size(), kernel.kept_size() * length) : kernel.size() * length;
}

/// The steps that a point must compute for that one, in order. What an inner reduction reduces is not among them.
std::vector<std::uint16_t> steps_for(const Kernel& kernel, std::size_t result);

/// Likewise, for all the kernel's results.
std::vector<std::uint16_t> own_steps(const Kernel& kernel);

}  // namespace curium::detail
