// What the rest of the core tells the profiler. While no profile runs, a probe only reads a flag.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string_view>

#include "device/profile_sink.hpp"

namespace curium::detail {

/// Held by `submit`, during a profile, while it issues a command. The command is left out if that throws.
class PassProbe {
 public:
  /// `device` is a Device's index. `stream` is null if the work is done when it has been issued.
  PassProbe(int device, BackendStream* stream, Work work);
  ~PassProbe();
  PassProbe(const PassProbe&) = delete;
  PassProbe& operator=(const PassProbe&) = delete;

  const Work& work() const { return work_; }
  /// Tells it from every other probe of the process.
  std::uint64_t number() const { return number_; }

  /// Starts the clock again, so that a compile is not counted as the pass's own time.
  void restart();

 private:
  std::shared_ptr<ProfileSink> sink_ = profile_sink();
  int device_;
  BackendStream* stream_;
  Work work_;
  std::uint64_t number_;
  int exceptions_ = std::uncaught_exceptions();
  std::shared_ptr<const BackendEvent> start_event_;
  std::int64_t start_ = 0;
};

/// The probes that this thread holds.
struct Probing {
  PassProbe* pass = nullptr;
  bool is_waiting = false;
};

Probing& probing();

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
