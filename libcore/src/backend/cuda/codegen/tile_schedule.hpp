// The schedule of a map that has transposed operands.
#pragma once

#include "backend/cuda/codegen/schedule.hpp"

namespace curium::detail::cuda {

/// Sets the tile's axis, its operands and whether it is flat, if the kernel gains by one.
void choose_tile(const Kernel& kernel, Schedule& schedule);

/// Does the rest, once the vectors are chosen.
void schedule_tiles(const Kernel& kernel, Schedule& schedule);

/// How many rows of the tile one load of a staged access fills.
int depth_of(const Tile& tile, const Access& access);

}  // namespace curium::detail::cuda
