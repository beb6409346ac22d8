#pragma once

#include <string>
#include <string_view>

#include "support/shared_library.hpp"

namespace curium::detail {

/// Opens a library by path or soname. Throws DeviceError, which ends in the cure, if it is missing or does not load.
inline SharedLibrary required_library(const std::string& name, std::string_view cure) {
  if (auto library = SharedLibrary::open(name)) return *library;
  const char* const error = dlerror();
  const std::string reason = error != nullptr ? error : "";
  if (reason.starts_with(name + ": cannot open")) fail<DeviceError>("{} was not found; {}", name, cure);
  fail<DeviceError>("{} does not load ({}); {}", name, reason, cure);
}

}  // namespace curium::detail
