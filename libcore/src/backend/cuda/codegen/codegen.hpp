#pragma once

#include <string>

#include "backend/cuda/codegen/builtin_kernel.hpp"
#include "backend/cuda/codegen/schedule.hpp"
#include "ir/kernel.hpp"

namespace curium::detail::cuda {

/// CUDA C++ for a kernel: its steps as a Body, handed to a template of the `kernels` folder.
std::string generate_source(const Kernel& kernel, const Schedule& schedule);

/// For maps with small schedules that share a launch. Its parameter has, for each, its count of blocks and its
/// Arguments.
std::string generate_joint_source(std::span<const Kernel> maps, std::span<const Schedule> schedules);

}  // namespace curium::detail::cuda
