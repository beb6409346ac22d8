#include "support/toolkit.hpp"

#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "curium/toolkit.hpp"
#include "support/required_library.hpp"
#include "support/toolkit_folders.hpp"

namespace curium {
namespace detail {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_cuda = 12;
constexpr int newest_cuda = 13;

/// The system loader would take what a library needs from any toolkit on its path, so that is loaded beforehand.
struct Component {
  std::string_view name;
  std::array<int, 2> versions = {};            ///< of its soname, in CUDA 12 and 13
  std::string_view package = {};               ///< conda's name for it
  std::array<std::string_view, 2> links = {};  ///< the libraries that it is linked to
  std::string_view opens = {};                 ///< one that it may open by itself, less the toolkit's version

  std::string soname(int cuda) const {
    return package.empty() ? std::string(name) : message("{}.{}", name, versions.at(cuda - oldest_cuda));
  }
};

constexpr std::array components{
    Component{nvrtc_name, {12, 13}, "cuda-nvrtc", {}, "libnvrtc-builtins.so"},
    Component{"libcublas.so", {12, 13}, "libcublas", {"libcublasLt.so"}},
    Component{"libcublasLt.so", {12, 13}, "libcublas"},
    Component{"libcudart.so", {12, 13}, "cuda-cudart"},
    Component{"libcudnn.so", {9, 9}, "cudnn", {nvrtc_name, "libcublasLt.so"}},
    Component{"libcufft.so", {11, 12}, "libcufft", {}, "libnvJitLink.so"},
    Component{"libcupti.so", {12, 13}, "cuda-cupti"},
    Component{"libcurand.so", {10, 10}, "libcurand"},
    Component{"libcusolver.so", {11, 12}, "libcusolver", {"libcublas.so", "libcusparse.so"}},
    Component{"libcusparse.so", {12, 12}, "libcusparse", {"libnvJitLink.so"}},
    Component{"libnccl.so", {2, 2}, "nccl"},
    Component{"libnvJitLink.so", {12, 13}, "libnvjitlink"},
};

/// By its name, with that CUDA's version or with none.
Component component_of(std::string_view name, int cuda) {
  const auto* const found = std::ranges::find_if(
      components, [&](const Component& component) { return component.name == name || component.soname(cuda) == name; });
  return found != components.end() ? *found : Component{name};
}

struct Toolkit {
  ToolkitFolder folder;
  int cuda;  ///< its major version
};

bool ships_apart(std::string_view package) { return package == "cudnn" || package == "nccl"; }

std::string wheel_of(std::string_view package, int cuda) {
  const bool has_suffix = cuda == 12 || ships_apart(package);
  if (package == "cuda-cudart") package = "cuda-runtime";
  if (package.starts_with("lib")) package.remove_prefix(3);
  return has_suffix ? message("nvidia-{}-cu{}", package, cuda) : message("nvidia-{}", package);
}

std::string cure_for(const Component& component, const Toolkit& toolkit) {
  using Installer = ToolkitFolder::Installer;
  const auto& [folder, cuda] = toolkit;
  const std::string_view package = component.package;
  std::string how;
  if (!package.empty() && folder.installer() == Installer::Conda) how = message(" (conda install {})", package);
  if (!package.empty() && folder.installer() == Installer::Pip)
    how = message(" (pip install {})", wheel_of(package, cuda));
  return message("install it in {}{}, or set CUDA_HOME to a whole CUDA {} toolkit", folder.home().native(), how, cuda);
}

bool is_readable(const fs::path& file) { return access(file.c_str(), R_OK) == 0; }

/// The folder of the library that the process has loaded already, or else that the system loader finds.
std::optional<fs::path> loaders_folder(const std::string& soname) {
  void* const handle = dlopen(soname.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const link_map* library = nullptr;
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0) return std::nullopt;
  return fs::path(library->l_name).parent_path();
}

/// A driver runs every toolkit of its own major version, and older ones. Asking for that does not start CUDA.
int newest_runnable_cuda() {
  constexpr const char* query = "cuDriverGetVersion";
  const auto driver = SharedLibrary::open("libcuda.so.1");
  int version = 0;
  if (!driver || !driver->has(query) || driver->find<int(int*)>(query)(&version) != 0) return newest_cuda;
  return version / 1000 == oldest_cuda ? oldest_cuda : newest_cuda;
}

/// The first that the driver can run, and whose NVRTC loads: the user's choice, or else one of the newest CUDA.
struct Search {
  Search() {
    for (const std::vector<ToolkitFolder>& folders : {chosen_toolkit_folders(), usual_toolkit_folders()}) {
      for (int cuda = newest; cuda >= oldest_cuda; --cuda) {
        if (std::ranges::any_of(folders, [&](const ToolkitFolder& folder) { return takes({folder, cuda}); })) return;
      }
    }
  }

  bool takes(Toolkit candidate) {
    const Component nvrtc = component_of(nvrtc_name, candidate.cuda);
    const std::string soname = nvrtc.soname(candidate.cuda);
    fs::path& folder = candidate.folder.path;
    if (folder.empty()) folder = loaders_folder(soname).value_or("");
    if (folder.empty() || !is_readable(folder / soname)) return false;
    folder = fs::canonical(folder);
    try {
      required_library(folder / soname, cure_for(nvrtc, candidate));
      toolkit = std::move(candidate);
    } catch (const DeviceError& error) {
      if (!obstacle) obstacle = error.what();
    }
    return toolkit.has_value();
  }

  int newest = newest_runnable_cuda();
  std::optional<Toolkit> toolkit;
  std::optional<std::string> obstacle;  ///< about one that is there, but damaged
};

const Toolkit& toolkit_for(std::string_view name) {
  static const Search& search = *new Search;
  if (search.toolkit) return *search.toolkit;
  if (search.obstacle) throw DeviceError(*search.obstacle);
  fail<DeviceError>(
      "{0} was not found; {2}install the CUDA {1} toolkit, from NVIDIA, conda or pip "
      "(pip install \"cuda-toolkit[all]=={1}.*\"), or set CUDA_HOME to it",
      component_of(name, search.newest).soname(search.newest), search.newest,
      search.newest < newest_cuda ? "this NVIDIA driver cannot run CUDA 13, so " : "");
}

/// cuDNN and NCCL are no part of a toolkit, so the system's packages and pip may put them far from it.
std::optional<fs::path> folder_with(const Component& component, const std::string& soname,
                                    const std::vector<fs::path>& own) {
  const auto has_it = [&](const fs::path& folder) { return is_readable(folder / soname); };
  if (const auto found = std::ranges::find_if(own, has_it); found != own.end()) return *found;
  if (!ships_apart(component.package)) return std::nullopt;
  if (auto folder = loaders_folder(soname)) return folder;
  const std::vector<fs::path> wheels = wheel_folders(component.package);
  const auto found = std::ranges::find_if(wheels, has_it);
  return found != wheels.end() ? std::optional(*found) : std::nullopt;
}

/// A library, and the path that it was opened by.
std::pair<SharedLibrary, std::string> locate(std::string_view name) {
  const Toolkit& toolkit = toolkit_for(name);
  const Component component = component_of(name, toolkit.cuda);
  const std::string soname = component.soname(toolkit.cuda);
  const std::string cure = cure_for(component, toolkit);
  const std::vector<fs::path> folders = toolkit.folder.with_annexes();
  const std::optional<fs::path> found = folder_with(component, soname, folders);
  if (!found) fail<DeviceError>("{} was not found; {}", soname, cure);

  for (const std::string_view linked : component.links) {
    if (!linked.empty()) locate(linked);
  }
  if (!component.opens.empty()) {
    for (const fs::path& folder : folders) {
      for (const fs::path& companion : entries_starting(folder, message("{}.{}", component.opens, toolkit.cuda)))
        SharedLibrary::open(companion);
    }
  }
  const std::string path = *found / soname;
  return {required_library(path, cure), path};
}

}  // namespace

SharedLibrary open_toolkit_library(const std::string& soname) { return locate(soname).first; }

}  // namespace detail

std::string load_toolkit_library(const std::string& soname) {
  if (soname.empty() || soname.find('/') != std::string::npos)
    detail::fail<ArgumentError>("\"{}\" is not a soname, such as {}", soname, detail::nvrtc_name);
  return detail::locate(soname).second;
}

}  // namespace curium
