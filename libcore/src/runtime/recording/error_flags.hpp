// A replay cannot stop to check an index or a divisor. Its kernels do, and leave a failure in host memory, where the
// next wait finds it. So does a scalar routine.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "curium/error.hpp"
#include "scalar/passes.hpp"

namespace curium::detail {

struct Allocation;
struct BufferUse;
class Engine;

/// The error that a check raises.
struct Failure {
  ErrorKind kind;
  std::string text;
  std::optional<std::string> after_offender = std::nullopt;  ///< if set, it follows the offending value
  bool is_of_replay = true;

  friend auto operator<=>(const Failure&, const Failure&) = default;
};

/// A positive number, the same for equal failures, by which a kernel can name it.
std::int64_t number_of(const Failure& failure);

/// Likewise for the first of a list. Those of the others follow it.
std::int64_t first_number_of(const std::vector<Failure>& list);

/// The replay that a buffer's values stem from, and where that reports.
struct ErrorWatch {
  scalar::ErrorFlag* flag = nullptr;
  std::int64_t replay = 0;
};

/// For a new replay by this thread, whose waits look at the error flag from now on. It needs the engine's lock.
ErrorWatch watch_next_replay(Engine& engine);

/// Likewise for a launch of scalar code. A pass on the CPU that can be cancelled may be on a thread that its caller has
/// started just for that, so every thread's waits look at its error flag.
ErrorWatch watch_next_launch(Engine& engine);

bool has_failed(const ErrorWatch& watch);

/// Gives the buffers that a command writes the latest watch of those that it reads.
void pass_on_error_watch(std::span<const BufferUse> buffers);

/// Follows a wait. Throws if a check has failed in one of this thread's replays since the last time, or in the replay
/// that the buffer which was read stems from.
void raise_failed_checks(const Allocation* read = nullptr);

}  // namespace curium::detail
