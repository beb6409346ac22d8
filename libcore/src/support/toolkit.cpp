#include "support/toolkit.hpp"

#include <optional>
#include <utility>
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

/// A library, and the name that it was opened by.
std::pair<SharedLibrary, std::string> locate(const std::string& soname) {
  static const std::optional<std::string>& prefix = *new auto(find_prefix());
  if (prefix) {
    // NVIDIA's own installer keeps CUPTI apart.
    const std::string extras = environment("CUDA_HOME").value_or("/usr/local/cuda") + "/extras/CUPTI/lib64/";
    for (const std::string& path : {*prefix + soname, extras + soname}) {
      if (auto library = SharedLibrary::open(path)) return {*library, path};
    }
  }
  fail<DeviceError>("{} was not found; install the CUDA 13 toolkit, or set CUDA_HOME to it", soname);
}

}  // namespace

SharedLibrary open_toolkit_library(const std::string& soname) { return locate(soname).first; }

}  // namespace detail

std::string load_toolkit_library(const std::string& soname) {
  if (soname.empty() || soname.find('/') != std::string::npos)
    detail::fail<ArgumentError>("\"{}\" is not a soname, such as {}", soname, detail::nvrtc_soname);
  return detail::locate(soname).second;
}

}  // namespace curium
