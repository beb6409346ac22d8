#pragma once

#include <string>

#include "backend/cuda/codegen/builtin_kernel.hpp"
#include "backend/cuda/codegen/schedule.hpp"
#include "ir/kernel.hpp"

namespace curium::detail::cuda {

/// CUDA C++ for a kernel: its steps as a Body, handed to a template of the `kernels` folder.
std::string generate_source(const Kernel& kernel, const Schedule& schedule);

}  // namespace curium::detail::cuda
