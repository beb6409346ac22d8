// What the rest of the core tells the profiler. While no profile runs, a probe only reads a flag.
#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "curium/device.hpp"

namespace curium::detail {

inline std::atomic<bool> profile_is_running = false;

inline bool is_profiling() { return profile_is_running.load(std::memory_order_relaxed); }

/// A pass, as a profile lists it.
struct Work {
  std::string name;
  std::int64_t bytes = 0;  ///< read and written; 0 if that is not known
  bool is_copy = false;
  std::string_view fused_type = {};  ///< set if the name is an expression: the type of its values
};

/// Held, under the device's lock, around the call that starts one pass, and around no compile. The pass is left out
/// of the profile if that call throws, or if it is inside another.
class PassProbe {
 public:
  /// `device` is a Device's index. `describe` gives the Work, and is called only during a profile.
  template <std::invocable Describe>
  PassProbe(int device, Describe describe) {
    if (is_profiling()) [[unlikely]]
      begin(device, describe());
  }

  PassProbe(int device, std::string_view name) : PassProbe(device, [name] { return Work{std::string(name)}; }) {}
  PassProbe(Device device, std::string_view name) : PassProbe(device.index(), name) {}

  struct State;

 private:
  struct End {
    void operator()(State* state) const noexcept;
  };

  void begin(int device, Work work);

  std::unique_ptr<State, End> state_;
};

/// Held while the host does something that a profile accounts for. A wait inside another adds nothing.
class HostProbe {
 public:
  enum class Kind : std::uint8_t { Wait, Compile, Load };

  HostProbe(Kind kind, std::string_view name) {
    if (is_profiling()) [[unlikely]]
      begin(kind, name);
  }

  struct State;

 private:
  struct End {
    void operator()(State* state) const noexcept;
  };

  void begin(Kind kind, std::string_view name);

  std::unique_ptr<State, End> state_;
};

}  // namespace curium::detail
