#include "support/private_folder.hpp"

#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <string>

#include "curium/toolkit.hpp"
#include "support/environment.hpp"

namespace curium::detail {
namespace {

namespace fs = std::filesystem;

/// Many systems give each user a group of the same name with nobody else in it, and let it write to new folders.
bool is_own_group(gid_t id) {
  std::array<char, 4096> user_text{};
  std::array<char, 4096> group_text{};
  passwd user{};
  group members{};
  passwd* found_user = nullptr;
  group* found_group = nullptr;
  getpwuid_r(geteuid(), &user, user_text.data(), user_text.size(), &found_user);
  getgrgid_r(id, &members, group_text.data(), group_text.size(), &found_group);
  return found_user != nullptr && found_group != nullptr && id == user.pw_gid && *members.gr_mem == nullptr &&
         std::string_view(members.gr_name) == user.pw_name;
}

/// In a sticky folder, such as /tmp, others can add names but not replace the user's.
bool is_safe_on_the_way(const fs::path& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0 || (status.st_uid != geteuid() && status.st_uid != 0)) return false;
  if (S_ISLNK(status.st_mode) || (status.st_mode & S_ISVTX) != 0) return true;
  return (status.st_mode & S_IWOTH) == 0 && ((status.st_mode & S_IWGRP) == 0 || is_own_group(status.st_gid));
}

/// From the root down, so that nothing is made in a place that is refused.
bool make_way_to(const fs::path& folder) {
  fs::path way;
  for (const fs::path& name : folder) {
    way /= name;
    mkdir(way.c_str(), S_IRWXU);
    if (!is_safe_on_the_way(way)) return false;
  }
  return true;
}

bool is_private(const fs::path& path, mode_t type) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && (status.st_mode & S_IFMT) == type && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

}  // namespace

fs::path place_of_cache(std::string_view name) {
  if (const auto folder = environment("CURIUM_CACHE_DIR")) return fs::path(*folder) / name;
  if (const auto folder = environment("XDG_CACHE_HOME")) return fs::path(*folder) / "curium" / name;
  if (const auto folder = environment("HOME")) return fs::path(*folder) / ".cache/curium" / name;
  return {};
}

std::optional<fs::path> make_private_folder(const fs::path& folder) {
  std::error_code failure;
  const fs::path given = fs::absolute(folder, failure);
  if (failure || !make_way_to(given)) return std::nullopt;
  fs::path real = fs::canonical(given, failure);
  if (failure || (real != given && !make_way_to(real)) || !is_private(real, S_IFDIR)) return std::nullopt;
  return real;
}

bool is_private_file(const fs::path& file) { return is_private(file, S_IFREG); }

}  // namespace curium::detail

std::string curium::cache_folder(const std::string& name) {
  return detail::make_private_folder(detail::place_of_cache(name)).value_or("");
}
