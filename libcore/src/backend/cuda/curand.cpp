#include "backend/cuda/curand.hpp"

namespace curium::detail::cuda {

std::unique_ptr<RandomEngines> open_curand(const Context& /*context*/) { return std::make_unique<RandomEngines>(); }

}  // namespace curium::detail::cuda
