#pragma once

#include <cstddef>
#include <string>

#include "ir/kernel.hpp"

namespace curium::detail::cuda {

/// Defines `routine<slot>(in, inputs...)` for one of the kernel's calls. It gives a struct of `result0` and so on, and
/// stands on kernels/fused/scalar_routine.cuh.
std::string routine_source(const Kernel& kernel, std::size_t slot);

}  // namespace curium::detail::cuda
