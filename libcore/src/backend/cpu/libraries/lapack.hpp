#pragma once

#include <memory>

#include "device/backend.hpp"
#include "device/lapack.hpp"

namespace curium::detail::cpu {

/// Throws DeviceError, with the package to install, if OpenBLAS is missing.
std::unique_ptr<Lapack> open_lapack(GuardForks guard_forks);

}  // namespace curium::detail::cpu
