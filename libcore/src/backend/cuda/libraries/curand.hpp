#pragma once

#include <memory>

#include "backend/cuda/runtime/context.hpp"
#include "device/random_engines.hpp"

namespace curium::detail::cuda {

std::unique_ptr<RandomEngines> open_curand(const Context& context);

}  // namespace curium::detail::cuda
