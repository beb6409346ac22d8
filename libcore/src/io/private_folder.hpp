// For caches, which hold code that gets run. Nobody but the user and root may be able to change them.
// The gem keeps the same rules for its own cache, in native/private_folder.rb.
#pragma once

#include <filesystem>
#include <optional>

namespace curium::detail {

/// Makes the folder, and any that are missing above it, for the user alone. Gives its path without symbolic links,
/// unless another user could write to it, or could replace it, a folder above it or a link on the way.
std::optional<std::filesystem::path> make_private_folder(const std::filesystem::path& folder);

/// Whether it is a regular file of the user's that no one else can write to.
bool is_private_file(const std::filesystem::path& file);

}  // namespace curium::detail
