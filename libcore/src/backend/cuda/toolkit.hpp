#pragma once

#include <string>

#include "support/shared_library.hpp"

namespace curium::detail::cuda {

/// Opens one of the CUDA toolkit's libraries by its versioned soname. All of them come from the folder
/// that has NVRTC: under CUDA_HOME, where the system loader looks, or under /usr/local/cuda.
/// Throws DeviceError, with the cure, if it is missing.
SharedLibrary open_toolkit_library(const std::string& soname);

inline constexpr const char* nvrtc_soname = "libnvrtc.so.13";

}  // namespace curium::detail::cuda
