#include "support/toolkit_folders.hpp"

#include <unistd.h>

#include <algorithm>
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

}  // namespace

ToolkitFolder::Installer ToolkitFolder::installer() const {
  if (path.parent_path().parent_path().filename() == "nvidia") return Installer::Pip;
  return is_there(path / "../conda-meta") ? Installer::Conda : Installer::System;
}

Paths ToolkitFolder::with_annexes() const {
  // In NVIDIA's own layout, lib64 is a link to targets/x86_64-linux/lib.
  return {path, path / "../extras/CUPTI/lib64", path / "../../../extras/CUPTI/lib64", path / "../../nccl/lib",
          path / "../../cudnn/lib"};
}

std::vector<ToolkitFolder> toolkit_folders() {
  std::vector<ToolkitFolder> folders;
  const auto add_toolkit = [&](const fs::path& root) {
    for (const char* lib : {"lib64", "lib"}) folders.push_back({root / lib});
  };
  if (const auto home = environment("CUDA_HOME")) add_toolkit(*home);
  folders.emplace_back();
  add_toolkit("/usr/local/cuda");
  if (const auto prefix = environment("CONDA_PREFIX")) add_toolkit(*prefix);
  for (const fs::path& packages : python_package_folders()) folders.push_back({packages / "nvidia/cu13/lib"});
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
