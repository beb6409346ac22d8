// The statements of a generated body that read its operands.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backend/cuda/codegen/schedule.hpp"

namespace curium::detail::cuda {

/// They define `vector<slot>` for each of the steps that is read in vectors, at `point`.
std::string load_statements(const Kernel& kernel, const Schedule& schedule, const std::vector<std::uint16_t>& steps);

/// They fill the block's tiles, from `corner`.
std::string stage_statements(const Kernel& kernel, const Schedule& schedule);

}  // namespace curium::detail::cuda
