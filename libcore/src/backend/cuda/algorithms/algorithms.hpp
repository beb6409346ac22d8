#pragma once

#include <memory>

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/algorithms.hpp"

namespace curium::detail::cuda {

std::unique_ptr<Algorithms> make_algorithms(const Context& context, BuiltinKernels& builtins);

}  // namespace curium::detail::cuda
