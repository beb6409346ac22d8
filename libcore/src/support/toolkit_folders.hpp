// Where CUDA toolkits are installed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace curium::detail {

/// A place that may have a toolkit's libraries.
struct ToolkitFolder {
  enum class Installer : std::uint8_t { System, Conda, Pip };

  std::filesystem::path path;  ///< empty for wherever the system loader looks

  /// What put the libraries there, going by the folder and its neighbours.
  Installer installer() const;

  /// Where its installer puts a library.
  std::filesystem::path home() const;

  /// The folder itself, then those where its installer keeps other libraries, such as CUPTI and NCCL.
  std::vector<std::filesystem::path> with_annexes() const;

  /// Where its headers would be. An installation of the libraries alone has none.
  std::vector<std::filesystem::path> header_folders() const;
};

/// Those under CUDA_HOME.
std::vector<ToolkitFolder> chosen_toolkit_folders();

/// The others, in the order in which they are tried.
std::vector<ToolkitFolder> usual_toolkit_folders();

/// Where pip may have put the libraries of one of NVIDIA's packages, such as "nccl".
std::vector<std::filesystem::path> wheel_folders(std::string_view package);

/// What a folder has whose name starts so, in descending order of name. A folder that cannot be read has nothing.
std::vector<std::filesystem::path> entries_starting(const std::filesystem::path& folder, std::string_view start);

}  // namespace curium::detail
