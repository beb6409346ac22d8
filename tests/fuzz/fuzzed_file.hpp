// What the fuzzers of file readers share.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>

#include "curium/error.hpp"

namespace curium::fuzzing {

inline void require(bool condition) {
  if (!condition) std::abort();
}

/// The path of a file in memory that now has those bytes.
inline std::string file_of(std::string_view bytes) {
  static const int file = memfd_create("fuzzed", MFD_CLOEXEC);
  require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return "/proc/self/fd/" + std::to_string(file);
}

/// Whether the message has no control character, and none after `last`.
inline bool is_plain(const Error& error, unsigned char last) {
  return std::ranges::all_of(std::string_view(error.what()), [&](unsigned char c) { return c >= ' ' && c <= last; });
}

}  // namespace curium::fuzzing
