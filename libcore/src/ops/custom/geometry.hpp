#pragma once

#include <span>

#include "curium/program.hpp"
#include "device/programs.hpp"
#include "ops/custom/arguments.hpp"

namespace curium::detail {

/// Fills in the grid and the block that were left out. Throws ArgumentError or RangeError for a launch that the kernel
/// cannot take. It needs the engine's lock.
Program::Launch complete_launch(Function& function, const Program::Launch& asked,
                                std::span<const ArrayArgument> arrays);

}  // namespace curium::detail
