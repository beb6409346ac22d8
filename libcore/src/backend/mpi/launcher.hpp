#pragma once

#include <optional>
#include <string>

#include "support/shared_library.hpp"

namespace curium::detail::mpi {

/// What started this process as one of several.
struct Launcher {
  std::string variable;     ///< that tells so
  std::optional<int> size;  ///< if it says
  bool prefers_open_mpi;
};

std::optional<Launcher> find_launcher();

/// Throws DeviceError, with the cure, if the launcher's is missing.
SharedLibrary open_library(const Launcher& launcher);

}  // namespace curium::detail::mpi
