#pragma once

#include <memory>

#include "device/blas.hpp"
#include "support/shared_library.hpp"

namespace curium::detail::cpu {

/// Throws DeviceError, with the package to install, if OpenBLAS is missing.
SharedLibrary openblas_library();

std::unique_ptr<Blas> open_openblas();

}  // namespace curium::detail::cpu
