// Records what the devices do, and what the host waits for.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "curium/device.hpp"
#include "curium/origin.hpp"

namespace curium {

namespace detail {
class ProfileRecords;
class Tracer;
}  // namespace detail

/// From `start` to `end`, in nanoseconds since a profile began.
struct Interval {
  std::int64_t start = 0;
  std::int64_t end = 0;
};

/// One thing that a device or a host thread did. What is not known, or does not apply, is 0.
struct Activity {
  /// The numbers are those of the C ABI.
  enum class Kind : std::uint8_t {
    FusedKernel,  ///< named by the expression that it computes
    Kernel,
    Copy,
    Memset,
    Wait,  ///< this and the rest are the host's
    Compile,
    Load,  ///< of a library, a compiled kernel or a plan
    Range,
  };

  Kind kind = Kind::Kernel;
  std::uint32_t name = 0;    ///< in Profile::names
  std::uint32_t detail = 0;  ///< likewise: a fused kernel's element type, or the operation that a library's serves
  Interval time = {};
  std::int64_t thread = 0;  ///< the system's number for the thread that started it
  std::int64_t origin = 0;  ///< see OriginGuard

  int device = -1;  ///< a Device's index
  std::int64_t stream = 0;
  std::int64_t bytes = 0;  ///< copied, set, or read and written
  Interval launch = {};    ///< the host's call that started a GPU's work

  std::array<std::int32_t, 3> grid = {};
  std::array<std::int32_t, 3> block = {};
  std::int32_t registers = 0;  ///< of a thread
  std::int32_t shared_bytes = 0;
};

struct Profile {
  /// Where the times of a GPU's work come from. The numbers are those of the C ABI.
  enum class Timing : std::uint8_t {
    Timers,  ///< no GPU took part
    Cupti,   ///< it has every kernel, copy and memset of the process
    Events,  ///< it has only those that the library started
  };

  Timing timing = Timing::Timers;
  std::string note;  ///< with Events, why CUPTI was not used

  std::int64_t duration = 0;    ///< nanoseconds
  std::int64_t peak_bytes = 0;  ///< the most that arrays held at one time
  std::int64_t dropped = 0;     ///< activities that were lost, or past the limit

  std::vector<std::string> names;    ///< the first is empty
  std::vector<Activity> activities;  ///< in the order of their starts
};

/// Records every thread's work on every device, from its construction to `stop` or its destruction.
class Profiler {
 public:
  static constexpr std::int64_t default_limit = 1'000'000;

  /// Waits for the work that has been started. It uses CUPTI if `device` is a GPU or one is in use, and keeps the
  /// first `limit` activities of the devices and as many of the host. Throws DeviceError if another is recording.
  explicit Profiler(Device device = default_device(), std::int64_t limit = default_limit);
  ~Profiler();
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;

  /// Waits for the work that has been started, and ends the recording, also if a device has failed.
  Profile stop();

 private:
  void try_to_trace();
  void detach() noexcept;
  void abandon() noexcept;

  std::shared_ptr<detail::ProfileRecords> recording_;
  std::unique_ptr<detail::Tracer> tracer_;
  std::string obstacle_;  ///< why there is no tracer
  bool is_for_gpu_ = false;
};

/// Marks its lifetime in the profile that is running, if any, and through NVTX in Nsight. Any thread may destroy it.
class ProfileRange {
 public:
  explicit ProfileRange(const std::string& label);
  ~ProfileRange();
  ProfileRange(const ProfileRange&) = delete;
  ProfileRange& operator=(const ProfileRange&) = delete;

 private:
  std::shared_ptr<detail::ProfileRecords> recording_;
  std::int64_t span_ = 0;
  std::uint64_t annotation_;
};

}  // namespace curium
