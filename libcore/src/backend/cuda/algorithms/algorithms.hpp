#pragma once

#include <memory>

#include "backend/cuda/runtime/context.hpp"
#include "device/algorithms.hpp"

namespace curium::detail::cuda {

std::unique_ptr<Algorithms> make_algorithms(const Context& context);

}  // namespace curium::detail::cuda
