#include "support/toolkit_folders.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <sstream>
#include <system_error>

#include "support/environment.hpp"

namespace curium::detail {
namespace {

namespace fs = std::filesystem;

using Paths = std::vector<fs::path>;

bool is_there(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

/// The folders in a variable such as PATH, but for those that depend on the current one.
Paths folders_in(const char* variable) {
  Paths folders;
  std::istringstream list(environment(variable).value_or(""));
  for (std::string folder; std::getline(list, folder, ':');) {
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

/// Where pip installs: for the active environment, for the user, for each Python on PATH, and for the system's.
Paths python_prefixes() {
  Paths prefixes;
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONUSERBASE"}) {
    if (const auto prefix = environment(variable)) prefixes.emplace_back(*prefix);
  }
  if (const auto home = environment("HOME")) prefixes.emplace_back(*home + "/.local");
  for (const fs::path& folder : folders_in("PATH")) {
    if (is_there(folder / "python3")) prefixes.push_back(folder / "..");
  }
  prefixes.emplace_back("/usr/local");
  return prefixes;
}

Paths python_package_folders() {
  Paths folders = folders_in("PYTHONPATH");
  for (const fs::path& prefix : python_prefixes()) {
    for (const char* lib : {"lib", "lib64"}) {
      for (const fs::path& python : entries_starting(prefix / lib, "python3"))
        folders.insert(folders.end(), {python / "site-packages", python / "dist-packages"});
    }
  }
  return folders;
}

/// CUDA 13's wheels share one folder. Each of CUDA 12's has its own, beside NVRTC's.
constexpr std::array cuda_12_wheels{"cublas", "cuda_cccl", "cuda_cupti", "cuda_nvcc", "cuda_runtime",
                                    "cufft",  "curand",    "cusolver",   "cusparse",  "nvjitlink"};

bool is_split(const fs::path& folder) { return folder.parent_path().filename() == "cuda_nvrtc"; }

void add_toolkit(const fs::path& root, std::vector<ToolkitFolder>& folders) {
  for (const char* lib : {"lib64", "lib"}) folders.push_back({root / lib});
}

}  // namespace

ToolkitFolder::Installer ToolkitFolder::installer() const {
  if (path.parent_path().parent_path().filename() == "nvidia") return Installer::Pip;
  return is_there(path / "../conda-meta") ? Installer::Conda : Installer::System;
}

fs::path ToolkitFolder::home() const { return is_split(path) ? path.parent_path().parent_path() : path; }

Paths ToolkitFolder::with_annexes() const {
  // In NVIDIA's own layout, lib64 is a link to targets/x86_64-linux/lib.
  Paths folders{path, path / "../extras/CUPTI/lib64", path / "../../../extras/CUPTI/lib64", path / "../../nccl/lib",
                path / "../../cudnn/lib"};
  if (!is_split(path)) return folders;
  for (const char* wheel : cuda_12_wheels) folders.push_back(home() / wheel / "lib");
  return folders;
}

Paths ToolkitFolder::header_folders() const {
  Paths folders{path.parent_path() / "include/cccl", path.parent_path() / "include"};
  if (!is_split(path)) return folders;
  for (const char* wheel : cuda_12_wheels) folders.push_back(home() / wheel / "include");
  return folders;
}

std::vector<ToolkitFolder> chosen_toolkit_folders() {
  std::vector<ToolkitFolder> folders;
  if (const auto home = environment("CUDA_HOME")) add_toolkit(*home, folders);
  return folders;
}

std::vector<ToolkitFolder> usual_toolkit_folders() {
  std::vector<ToolkitFolder> folders(1);
  add_toolkit("/usr/local/cuda", folders);
  if (const auto prefix = environment("CONDA_PREFIX")) add_toolkit(*prefix, folders);
  for (const fs::path& packages : python_package_folders())
    folders.insert(folders.end(), {{packages / "nvidia/cu13/lib"}, {packages / "nvidia/cuda_nvrtc/lib"}});
  // The link /usr/local/cuda may name a toolkit that is too new for the driver.
  for (const fs::path& root : entries_starting("/usr/local", "cuda-")) add_toolkit(root, folders);
  return folders;
}

Paths wheel_folders(std::string_view package) {
  Paths folders = python_package_folders();
  for (fs::path& folder : folders) folder /= fs::path("nvidia") / package / "lib";
  return folders;
}

Paths entries_starting(const fs::path& folder, std::string_view start) {
  Paths found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (entry->path().filename().native().starts_with(start)) found.push_back(entry->path());
  }
  std::ranges::sort(found, std::greater());
  return found;
}

}  // namespace curium::detail
