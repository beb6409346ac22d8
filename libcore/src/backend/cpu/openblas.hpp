#pragma once

#include <memory>

#include "backend/blas.hpp"

namespace curium::detail::cpu {

/// Throws DeviceError, with the package to install, if OpenBLAS is missing.
std::unique_ptr<Blas> open_openblas();

}  // namespace curium::detail::cpu
