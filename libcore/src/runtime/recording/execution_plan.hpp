#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/recording/command_list.hpp"

namespace curium::detail {

/// A graph copies what changes its address through memory of its own, if that is smaller than this. The commands that
/// use anything larger are submitted one by one, which takes the host less time than they take the GPU.
inline constexpr std::int64_t least_unstaged_bytes = std::int64_t{4} << 20;

/// As a GraphNode. The buffer of each use is a binding.
struct PlannedLaunch {
  std::vector<RecordedCommand> commands;
  int branch = 0;
  std::vector<int> waits = {};
};

/// Memory that each replay supplies.
struct Binding {
  enum class Kind : std::uint8_t { Arena, Captured, Argument, Result };

  Kind kind;
  std::int64_t bytes;
  bool is_written = false;
  bool is_foreign = false;  ///< so no byte between its elements may be touched
};

/// What a recording runs.
struct ExecutionPlan {
  /// Where in the arena the commands leave the outcome of their checks.
  struct Status {
    std::int64_t failure;
    std::int64_t offender;
  };

  std::vector<PlannedLaunch> launches;
  /// The first is the arena. It starts with room for a Message, and then has the constants and the temporaries.
  std::vector<Binding> bindings;
  std::size_t parameter_count = 0;
  std::int64_t constants_offset = 0;
  std::string constants = {};
  std::optional<Status> status = {};
};

}  // namespace curium::detail
