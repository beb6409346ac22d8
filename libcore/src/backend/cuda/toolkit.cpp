#include "backend/cuda/toolkit.hpp"

#include <optional>
#include <vector>

#include "support/environment.hpp"

namespace curium::detail::cuda {
namespace {

/// What to put before a soname; nothing leaves the search to the system loader.
std::optional<std::string> find_prefix() {
  std::vector<std::string> prefixes;
  if (const auto home = environment("CUDA_HOME")) prefixes = {*home + "/lib64/", *home + "/lib/"};
  prefixes.insert(prefixes.end(), {"", "/usr/local/cuda/lib64/"});
  for (const std::string& prefix : prefixes) {
    if (SharedLibrary::open(prefix + nvrtc_soname)) return prefix;
  }
  return std::nullopt;
}

}  // namespace

SharedLibrary open_toolkit_library(const std::string& soname) {
  static const std::optional<std::string>& prefix = *new auto(find_prefix());
  if (auto library = prefix ? SharedLibrary::open(*prefix + soname) : std::nullopt) return *library;
  fail<DeviceError>("{} was not found; install the CUDA 13 toolkit, or set CUDA_HOME to it", soname);
}

}  // namespace curium::detail::cuda
