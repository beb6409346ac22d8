#pragma once

#include <string>

#include "support/shared_library.hpp"

namespace curium::detail {

/// Opens a library as `load_toolkit_library` describes.
SharedLibrary open_toolkit_library(const std::string& soname);

inline constexpr const char* nvrtc_name = "libnvrtc.so";

}  // namespace curium::detail
