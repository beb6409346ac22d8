#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "curium/profiler.hpp"
#include "device/stream.hpp"
#include "device/tracer.hpp"

namespace curium::detail {

/// A pass, as a profile lists it.
struct Work {
  std::string name;
  std::int64_t bytes = 0;  ///< read and written; 0 if that is not known
  bool is_copy = false;
  std::string_view fused_type = {};  ///< set if the name is an expression: the type of its values
};

/// The events around a pass on a GPU that no Tracer times.
struct PassEvents {
  std::shared_ptr<const BackendEvent> start;
  std::shared_ptr<const BackendEvent> end;
};

/// Where probes and counters report to. Any thread may call it at any time.
class ProfileSink : public TraceSink {
 public:
  /// Whether a Tracer times the GPUs' passes.
  virtual bool is_traced() const = 0;

  /// A pass that is not traced. `call` is the time of the host's call, which for the CPU is that of the pass.
  virtual void add_pass(int device, const Work& work, Interval call, const BackendStream* stream,
                        PassEvents events) = 0;

  /// A span of the host's, which lasts until `end_span` or the end of the profile.
  /// Returns its number, or -1 if it was not kept.
  virtual std::int64_t begin_span(Activity::Kind kind, std::string_view name) = 0;
  /// `will_resume` joins a wait with its thread's next, since the call is about to be repeated.
  virtual void end_span(std::int64_t span, bool will_resume) = 0;

  virtual void note_live_bytes(std::int64_t bytes) = 0;
};

/// Set while a profile runs. It gives that profile's sink, or null if the profile has just ended.
inline std::atomic<std::shared_ptr<ProfileSink> (*)()> find_profile_sink = nullptr;

inline bool is_profiling() { return find_profile_sink.load(std::memory_order_relaxed) != nullptr; }

inline std::shared_ptr<ProfileSink> profile_sink() {
  const auto find = find_profile_sink.load(std::memory_order_relaxed);
  return find != nullptr ? find() : nullptr;
}

}  // namespace curium::detail
