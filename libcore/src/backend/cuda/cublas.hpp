#pragma once

#include <memory>

#include "backend/blas.hpp"
#include "backend/cuda/context.hpp"

namespace curium::detail::cuda {

/// cuBLAS on the context's stream. Throws DeviceError, with the cure, if it is missing.
std::unique_ptr<Blas> open_cublas(const Context& context);

}  // namespace curium::detail::cuda
