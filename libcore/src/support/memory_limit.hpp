#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace curium::detail {

/// Reads a size such as "1073741824", "512M" or "1.5 GiB". The units are powers of 1024.
std::int64_t parse_memory_limit(std::string_view text);

/// `bytes`, or CURIUM_MEMORY_LIMIT if that is less.
std::int64_t within_memory_limit(std::int64_t bytes);

/// The machine's memory, or the least limit of the process's control groups, whose files are under `root`.
std::int64_t host_memory_bytes(const std::filesystem::path& root = "/");

}  // namespace curium::detail
