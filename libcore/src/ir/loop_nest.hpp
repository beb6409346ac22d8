// Ways to walk a kernel, which leave its result as it is.
#pragma once

#include "ir/kernel.hpp"

namespace curium::detail {

/// Makes axis `axes[i]` the nest's axis `i`.
void reorder_axes(Kernel& kernel, const Dims& axes);

/// Merges neighbouring axes that every access walks as one, without changing the order of points.
/// One axis remains at least, and of a reduction or of rows, one on each side. An inner axis stays.
void collapse_axes(Kernel& kernel);

/// The loop nest, with an inner axis as long as its longest reduction.
Dims reach_of(const Kernel& kernel);

/// The steps that a point must compute for that one, in order. What an inner reduction reduces is not among them.
std::vector<std::uint16_t> steps_for(const Kernel& kernel, std::size_t result);

/// Likewise, for all the kernel's results.
std::vector<std::uint16_t> own_steps(const Kernel& kernel);

}  // namespace curium::detail
