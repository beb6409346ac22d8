#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "backend/cuda/codegen/schedule.hpp"

namespace curium::detail::cuda {

/// Appends a device::Arguments. `workspace` is the stream's, if the schedule has chunks.
void append_arguments(const Kernel& kernel, const Schedule& schedule, std::byte* workspace,
                      std::vector<std::int64_t>& words);

}  // namespace curium::detail::cuda
