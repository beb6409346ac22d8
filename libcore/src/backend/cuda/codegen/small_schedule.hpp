// Small work is over too soon to gain from vector loads, and meets ever new lengths. Its schedule takes one point at a
// time, and leaves every length to the launch. The interpreter runs by the same schedule.
#pragma once

#include <optional>

#include "backend/cuda/codegen/schedule.hpp"

namespace curium::detail::cuda {

/// Whether the kernel has few points, and none of its arrays has `least_tuned_size` elements.
bool is_small(const Kernel& kernel);

/// Nothing, if a row of the kernel needs more threads than a usual block has.
std::optional<Schedule> small_schedule_for(const Kernel& kernel);

/// Adds axes, so that the source stays the same when lengths of 1 let some collapse.
void pad_axes(const Kernel& kernel, Schedule& schedule);

}  // namespace curium::detail::cuda
