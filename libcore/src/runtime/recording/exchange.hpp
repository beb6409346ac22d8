#pragma once

#include <span>
#include "runtime/command.hpp"
#include "runtime/recording/alarms.hpp"
#include "runtime/recording/execution_plan.hpp"

namespace curium::detail {

/// Gathers what goes into a replay's memory, or comes out of it, and submits that as one command.
class Exchange {
 public:
  explicit Exchange(BufferRef arena) : buffers_{writes(arena)} {}

  void copy(BufferRef destination, BufferRef source, std::int64_t bytes);
  void set_parameters(std::span<const Element> parameters) { parameters_ = parameters; }
  void report(const std::optional<ExecutionPlan::Status>& status, const AlarmWatch& watch);

  /// It does nothing if there is nothing to do.
  void submit(Engine& engine);

 private:
  void issue(CallContext& context) const;

  BufferUses buffers_;  ///< the arena, and then a destination and a source for each copy
  RecycledVector<std::int64_t> lengths_;
  std::span<const Element> parameters_;
  std::optional<ExecutionPlan::Status> status_;
  AlarmWatch watch_;
};

}  // namespace curium::detail
