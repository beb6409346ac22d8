// What a GPU's driver can tell of all the work in the process, whoever started it.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "curium/profiler.hpp"

namespace curium::detail {

/// The clock of every time that goes into a profile, in nanoseconds.
inline std::int64_t host_time() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Any thread may call it at any time.
class TraceSink {
 public:
  virtual ~TraceSink() = default;

  // These two come on the thread that made the call, as that returns.
  virtual void add_launch(std::uint32_t correlation, Interval time) = 0;
  virtual void add_wait(std::string_view name, Interval time) = 0;

  /// The work of the launch that has the same correlation. A kernel that the library generated has no name.
  virtual void add_traced(std::uint32_t correlation, const Activity& activity, std::string_view name) = 0;
  virtual void add_dropped(std::int64_t count) = 0;
};

/// Traces until `finish`, or else its destruction, which waits for no work and so may leave launches slower.
class Tracer {
 public:
  virtual ~Tracer() = default;

  /// Waits for every stream of the GPUs, other code's too.
  virtual void synchronize(std::span<const Device> gpus) = 0;

  /// Gives the sink the last records, and leaves the driver as it was. `gpus` are those in use, one at least.
  virtual void finish(std::span<const Device> gpus) = 0;
};

/// Throws DeviceError, with the cause, if tracing is not possible.
std::unique_ptr<Tracer> start_tracer(std::shared_ptr<TraceSink> sink);

/// A span for an outside profiler to show. Without one, these do nothing.
std::uint64_t begin_annotation(const std::string& label);
void end_annotation(std::uint64_t annotation);

}  // namespace curium::detail
