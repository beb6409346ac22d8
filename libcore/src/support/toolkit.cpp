#include "support/toolkit.hpp"

#include <optional>
#include <vector>

#include "curium/toolkit.hpp"
#include "support/environment.hpp"

namespace curium {
namespace detail {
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

const std::optional<std::string>& prefix() {
  static const std::optional<std::string>& found = *new auto(find_prefix());
  return found;
}

}  // namespace

SharedLibrary open_toolkit_library(const std::string& soname) {
  const auto& folder = prefix();
  if (auto library = folder ? SharedLibrary::open(*folder + soname) : std::nullopt) return *library;
  fail<DeviceError>("{} was not found; install the CUDA 13 toolkit, or set CUDA_HOME to it", soname);
}

}  // namespace detail

std::string load_toolkit_library(const std::string& soname) {
  if (soname.empty() || soname.find('/') != std::string::npos)
    detail::fail<ArgumentError>("\"{}\" is not a soname, such as {}", soname, detail::nvrtc_soname);
  detail::open_toolkit_library(soname);
  return detail::prefix().value_or("") + soname;
}

}  // namespace curium
