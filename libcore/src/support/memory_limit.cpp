#include "support/memory_limit.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <fstream>
#include <string>

#include "curium/error.hpp"
#include "support/environment.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

/// A group is bound by those above it too. In a container, the folder itself may be the group's own.
std::int64_t least_limit(std::filesystem::path folder, const std::filesystem::path& group, const char* file) {
  std::int64_t least = INT64_MAX;
  const auto read = [&] {
    if (std::int64_t limit = 0; std::ifstream(folder / file) >> limit) least = std::min(least, limit);
  };
  read();
  for (const std::filesystem::path& name : group.relative_path()) {
    folder /= name;
    read();
  }
  return least;
}

}  // namespace

std::int64_t parse_memory_limit(std::string_view text) {
  double amount = 0;
  const auto [rest, status] = std::from_chars(text.data(), text.data() + text.size(), amount);
  std::string unit;
  for (const char letter : text.substr(rest - text.data())) {
    if (letter != ' ') unit += static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    const bool matches = unit == prefix || unit == prefix + "B" || unit == prefix + "IB";
    if (status == std::errc() && matches && amount >= 1 && amount < 0x1p62) return std::llround(amount);
    amount *= 1024;
  }
  fail<ArgumentError>("CURIUM_MEMORY_LIMIT is \"{}\"; give a size such as 1073741824, 512M or 2G", text);
}

std::int64_t within_memory_limit(std::int64_t bytes) {
  const auto limit = environment("CURIUM_MEMORY_LIMIT");
  return limit ? std::min(bytes, parse_memory_limit(*limit)) : bytes;
}

std::int64_t host_memory_bytes(const std::filesystem::path& root) {
  std::int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE);
  const std::filesystem::path mounts = root / "sys/fs/cgroup";
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "number:controllers:path". Version 2 of control groups names no controller.
  for (std::string number, controllers, group;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    if (controllers.empty()) bytes = std::min(bytes, least_limit(mounts, group, "memory.max"));
    if (controllers == "memory")
      bytes = std::min(bytes, least_limit(mounts / "memory", group, "memory.limit_in_bytes"));
  }
  return bytes;
}

}  // namespace curium::detail
