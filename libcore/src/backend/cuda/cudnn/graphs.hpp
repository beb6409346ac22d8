#pragma once

#include "backend/cuda/cudnn/graph.hpp"

namespace curium::detail::cuda {

// What CudnnPlanner does, each in a file of its own.

Networks::Plan plan_convolution(const std::shared_ptr<const Cudnn>& cudnn, const Convolution& job);
Networks::Plan plan_attention(const std::shared_ptr<const Cudnn>& cudnn, const Attention& job);

}  // namespace curium::detail::cuda
