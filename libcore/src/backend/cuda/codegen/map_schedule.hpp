#pragma once

#include "backend/cuda/codegen/schedule.hpp"

namespace curium::detail::cuda {

/// For a kernel that reduces nothing.
void schedule_map(const Kernel& kernel, Schedule& schedule);

}  // namespace curium::detail::cuda
