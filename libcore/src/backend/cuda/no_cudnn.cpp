// Stands in for the `cudnn` folder in a build without cuDNN's headers.
#include "backend/cuda/cudnn/planner.hpp"

namespace curium::detail::cuda {

std::unique_ptr<CudnnPlanner> open_cudnn(const Context& /*context*/) { return nullptr; }

}  // namespace curium::detail::cuda
