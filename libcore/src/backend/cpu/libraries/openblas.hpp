#pragma once

#include <memory>

#include "device/backend.hpp"
#include "device/blas.hpp"
#include "support/shared_library.hpp"

namespace curium::detail::cpu {

/// Throws DeviceError, with the package to install, if OpenBLAS is missing.
SharedLibrary openblas_library(GuardForks guard_forks);

std::unique_ptr<Blas> open_openblas(GuardForks guard_forks);

}  // namespace curium::detail::cpu
