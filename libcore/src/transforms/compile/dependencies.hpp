#pragma once

#include <span>
#include <vector>
#include "runtime/recording/command_list.hpp"

namespace curium::detail {

/// Bytes of a buffer that a command may read or write.
struct Touch {
  /// Stands for whatever else users' kernels share.
  static constexpr int side_effects = -2;

  int buffer;
  std::int64_t begin;
  std::int64_t end;
  bool is_written;

  bool conflicts_with(const Touch& other) const {
    return buffer == other.buffer && (is_written || other.is_written) && begin < other.end && other.begin < end;
  }
};

/// Whether it is a generated kernel that computes each point by itself, and may scatter it.
bool is_map(const RecordedCommand& command);
/// Likewise, with a layout for each output.
bool is_strided_map(const RecordedCommand& command);

/// Of one use. It is the whole buffer, unless that is a map's load or strided output.
Touch touch_of(const RecordedCommand& command, std::size_t use);
std::vector<Touch> touches_of(const RecordedCommand& command);

/// Whether two commands must keep their order.
bool conflict(std::span<const Touch> a, std::span<const Touch> b);

}  // namespace curium::detail
