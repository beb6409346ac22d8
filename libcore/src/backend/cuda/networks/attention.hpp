#pragma once

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/networks.hpp"

namespace curium::detail::cuda {

/// For Attention::Method::ByQuery or ByTile, if keys and values have one width, and that fits the kernel.
std::optional<BuiltinKernel> attention_kernel(const Attention& job, int architecture);

/// By that kernel.
Networks::Plan plan_own_attention(const Attention& job, BuiltinKernel kernel, BuiltinKernels& builtins);

}  // namespace curium::detail::cuda
