#include "support/toolkit.hpp"

#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "curium/toolkit.hpp"
#include "support/required_library.hpp"
#include "support/toolkit_folders.hpp"

namespace curium {
namespace detail {
namespace {

namespace fs = std::filesystem;

/// The system loader would take what a library needs from any toolkit on its path, so that is loaded beforehand.
struct Component {
  std::string_view soname;
  std::string_view package;                    ///< conda's name for it
  std::array<std::string_view, 2> links = {};  ///< the sonames that it is linked to
  std::string_view opens = {};                 ///< the start of the name of one that it may open by itself
};

constexpr std::array components{
    Component{nvrtc_soname, "cuda-nvrtc", {}, "libnvrtc-builtins.so.13."},
    Component{"libcublas.so.13", "libcublas", {"libcublasLt.so.13"}},
    Component{"libcublasLt.so.13", "libcublas"},
    Component{"libcudnn.so.9", "cudnn", {nvrtc_soname, "libcublasLt.so.13"}},
    Component{"libcufft.so.12", "libcufft", {}, "libnvJitLink.so.13"},
    Component{"libcupti.so.13", "cuda-cupti"},
    Component{"libcurand.so.10", "libcurand"},
    Component{"libcusolver.so.12", "libcusolver", {"libcublas.so.13", "libcusparse.so.12"}},
    Component{"libcusparse.so.12", "libcusparse", {"libnvJitLink.so.13"}},
    Component{"libnvJitLink.so.13", "libnvjitlink"},
};

Component component_of(std::string_view soname) {
  const auto* const found = std::ranges::find(components, soname, &Component::soname);
  return found != components.end() ? *found : Component{soname, {}};
}

std::string cure_for(const Component& component, const ToolkitFolder& toolkit) {
  using Installer = ToolkitFolder::Installer;
  const std::string_view package = component.package;
  std::string how;
  if (!package.empty() && toolkit.installer() == Installer::Conda) how = message(" (conda install {})", package);
  if (!package.empty() && toolkit.installer() == Installer::Pip)
    how = message(" (pip install nvidia-{})", package.substr(package.starts_with("lib") ? 3 : 0));
  return message("install it in {}{}, or set CUDA_HOME to a whole CUDA 13 toolkit", toolkit.path.native(), how);
}

bool is_readable(const fs::path& file) { return access(file.c_str(), R_OK) == 0; }

/// The folder of the NVRTC that the process has loaded already, or else that the system loader finds.
std::optional<fs::path> loaders_folder() {
  void* const handle = dlopen(nvrtc_soname, RTLD_LAZY | RTLD_LOCAL);
  const link_map* library = nullptr;
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0) return std::nullopt;
  return fs::path(library->l_name).parent_path();
}

/// The first that has an NVRTC which loads.
struct Search {
  Search() {
    for (ToolkitFolder& folder : toolkit_folders()) {
      if (folder.path.empty()) folder.path = loaders_folder().value_or("");
      const fs::path nvrtc = folder.path / nvrtc_soname;
      if (folder.path.empty() || !is_readable(nvrtc)) continue;
      folder.path = fs::canonical(folder.path);
      try {
        required_library(nvrtc, cure_for(component_of(nvrtc_soname), folder));
        toolkit = std::move(folder);
        return;
      } catch (const DeviceError& error) {
        if (!obstacle) obstacle = error.what();
      }
    }
  }

  std::optional<ToolkitFolder> toolkit;
  std::optional<std::string> obstacle;  ///< about one that is there, but damaged
};

const ToolkitFolder& toolkit_for(std::string_view soname) {
  static const Search& search = *new Search;
  if (search.toolkit) return *search.toolkit;
  if (search.obstacle) throw DeviceError(*search.obstacle);
  fail<DeviceError>(
      "{} was not found; install the CUDA 13 toolkit, from NVIDIA, conda or pip "
      "(pip install \"cuda-toolkit[all]==13.*\"), or set CUDA_HOME to it",
      soname);
}

/// A library, and the path that it was opened by.
std::pair<SharedLibrary, std::string> locate(std::string_view soname) {
  const ToolkitFolder& toolkit = toolkit_for(soname);
  const Component component = component_of(soname);
  const std::string cure = cure_for(component, toolkit);
  for (const fs::path& folder : toolkit.with_annexes()) {
    const std::string path = folder / soname;
    if (!is_readable(path)) continue;
    for (const std::string_view linked : component.links) {
      if (!linked.empty()) locate(linked);
    }
    if (!component.opens.empty()) {
      for (const fs::path& companion : entries_starting(folder, component.opens)) SharedLibrary::open(companion);
    }
    return {required_library(path, cure), path};
  }
  fail<DeviceError>("{} was not found; {}", soname, cure);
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
