#pragma once

#include <memory>

#include "backend/cuda/runtime/context.hpp"
#include "device/programs.hpp"

namespace curium::detail::cuda {

std::unique_ptr<Programs> make_programs(const Context& context);

}  // namespace curium::detail::cuda
