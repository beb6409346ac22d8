#include "backend/cuda/cusolver.hpp"

namespace curium::detail::cuda {

std::unique_ptr<Lapack> open_cusolver(const Context& /*context*/) { return std::make_unique<Lapack>(); }

}  // namespace curium::detail::cuda
