#pragma once

#include <memory>

#include "backend/lapack.hpp"

namespace curium::detail::cpu {

std::unique_ptr<Lapack> open_lapack();

}  // namespace curium::detail::cpu
