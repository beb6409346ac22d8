// For caches, which hold code that gets run. Nobody but the user and root may be able to change them.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace curium::detail {

/// Where the cache of that name belongs: under CURIUM_CACHE_DIR, XDG_CACHE_HOME or HOME. Empty if none of them is set.
std::filesystem::path place_of_cache(std::string_view name);

/// Makes the folder, and any that are missing above it, for the user alone. Gives its path without symbolic links,
/// unless another user could write to it, or could replace it, a folder above it or a link on the way.
std::optional<std::filesystem::path> make_private_folder(const std::filesystem::path& folder);

/// Whether it is a regular file of the user's that no one else can write to.
bool is_private_file(const std::filesystem::path& file);

}  // namespace curium::detail
