#pragma once

#include <memory>

#include "backend/algorithms.hpp"
#include "backend/cuda/context.hpp"

namespace curium::detail::cuda {

std::unique_ptr<Algorithms> make_algorithms(const Context& context);

}  // namespace curium::detail::cuda
