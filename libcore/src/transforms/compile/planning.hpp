#pragma once

#include <optional>
#include <span>
#include <vector>

#include "device/capabilities.hpp"
#include "runtime/recording/execution_plan.hpp"

namespace curium::detail {

/// What a finished trace leaves to be planned.
struct TracedCommands {
  CommandList list;
  /// The memory that a replay supplies, but for the arena, and the buffer that each is.
  std::vector<std::pair<Binding, int>> bindings;
  std::vector<int> parameters;
  std::vector<int> status;  ///< none, or the buffers of the failure and of the offender
};

ExecutionPlan plan_execution(TracedCommands traced, const Capabilities& capabilities);

}  // namespace curium::detail
