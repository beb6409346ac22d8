#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace curium::detail::cuda {

/// Compiled kernels, shared by one user's processes. Whatever goes wrong with it is only a miss.
///
/// An entry is named by a hash of its recipe, which is all that went into it, and holds a checksum
/// and then the bytes. It is written under another name and renamed, so it is never seen in part.
class DiskCache {
 public:
  static constexpr std::uintmax_t default_capacity = std::uintmax_t{64} << 20;

  /// The entries are code that gets run, so a folder or an entry that others could change is not used.
  explicit DiskCache(const std::filesystem::path& folder, std::uintmax_t capacity = default_capacity);

  std::optional<std::string> find(std::string_view recipe) const;

  /// Also drops the entries that were used longest ago, down to the capacity.
  void save(std::string_view recipe, std::string_view bytes) const;

 private:
  std::filesystem::path path_of(std::string_view recipe) const;
  void prune() const;

  std::filesystem::path folder_;  ///< empty if it is not to be used
  std::uintmax_t capacity_;
};

}  // namespace curium::detail::cuda
