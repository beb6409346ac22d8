#pragma once

#include <memory>

#include "backend/cuda/runtime/context.hpp"
#include "device/fourier.hpp"

namespace curium::detail::cuda {

std::unique_ptr<Fourier> open_cufft(const Context& context);

}  // namespace curium::detail::cuda
