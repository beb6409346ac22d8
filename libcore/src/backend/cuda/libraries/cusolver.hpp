#pragma once

#include <memory>

#include "backend/cuda/runtime/context.hpp"
#include "device/lapack.hpp"

namespace curium::detail::cuda {

/// cuSOLVER on the context's stream. Throws DeviceError, with the cure, if it is missing.
std::unique_ptr<Lapack> open_cusolver(const Context& context);

}  // namespace curium::detail::cuda
