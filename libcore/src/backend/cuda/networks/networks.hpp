#pragma once

#include <memory>

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/networks.hpp"

namespace curium::detail::cuda {

std::unique_ptr<Networks> make_networks(const Context& context, BuiltinKernels& builtins);

}  // namespace curium::detail::cuda
