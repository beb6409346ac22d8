#pragma once

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/networks.hpp"

namespace curium::detail::cuda {

/// That of the queries, and that of the keys and values.
using BackwardKernels = std::array<BuiltinKernel, 2>;

/// For a backward job of Attention::Method::ByTile, if the card multiplies by warpgroups and the job fits.
std::optional<BackwardKernels> attention_backward_kernels(const Attention& job, int architecture);

/// By those kernels.
Networks::Plan plan_attention_backward(const Attention& job, BackwardKernels kernels, const Context& context,
                                       BuiltinKernels& builtins);

}  // namespace curium::detail::cuda
