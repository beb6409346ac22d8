#pragma once

#include <memory>

#include "backend/cuda/context.hpp"
#include "backend/programs.hpp"

namespace curium::detail::cuda {

std::unique_ptr<Programs> make_programs(const Context& context);

}  // namespace curium::detail::cuda
