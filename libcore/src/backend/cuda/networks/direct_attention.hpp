#pragma once

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/networks.hpp"

namespace curium::detail::cuda {

/// See Networks::plan_direct_attention. Null unless keys and values have one width, of at most 512 bytes.
Networks::Plan plan_direct_attention(const Attention& job, BuiltinKernels& builtins);

}  // namespace curium::detail::cuda
