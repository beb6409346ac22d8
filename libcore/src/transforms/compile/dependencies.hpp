#pragma once

#include <algorithm>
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

/// For each of a list of commands, the earlier ones that it directly follows, the latest first. Buffers count whole.
std::vector<std::vector<int>> predecessors_of(std::span<const std::vector<Touch>> touches);

/// Where a command lies among those that depend on each other.
struct Depth {
  int before = 0;  ///< commands in the longest chain that leads to it
  int after = 0;
  int longest = 0;  ///< what those two add up to at most, in its list

  /// Of a command that does the work of two.
  Depth joined(const Depth& other) const {
    return {std::max(before, other.before), std::max(after, other.after), longest};
  }
  /// Joining the end of one branch to the start of another would save a launch, but keep them from running side by
  /// side.
  bool may_join(const Depth& other) const {
    const Depth both = joined(other);
    return both.before + both.after <= longest + 2 + (longest / 8);
  }
};

std::vector<Depth> depths_of(const CommandList& list);

}  // namespace curium::detail
