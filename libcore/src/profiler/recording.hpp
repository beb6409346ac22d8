#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "curium/profiler.hpp"
#include "device/probe.hpp"
#include "device/stream.hpp"

namespace curium::detail {

/// The records of one profile, as they come in from any thread. Once it is closed, it takes no more.
class ProfileRecords final : public ProfileSink {
 public:
  /// The one that is running, or null.
  static std::shared_ptr<ProfileRecords> current();

  /// Claims the process's one place for a profile. Throws DeviceError if that is taken.
  static std::shared_ptr<ProfileRecords> reserve(std::int64_t limit);

  explicit ProfileRecords(std::int64_t limit);

  /// Starts the clock. With `is_traced`, a Tracer times the GPUs' passes.
  void open(bool is_traced);
  /// Stops the clock. A Tracer may still hand in what it has.
  void close();
  /// Gives up the place. It is safe to repeat.
  void release();
  /// The work must be done. It leaves the timing to the caller.
  Profile take();

  bool is_traced() const override { return is_traced_; }
  /// Whether this is a forked child's copy, which records nothing.
  bool is_inherited() const;

  void add_pass(int device, const Work& work, Interval call, const BackendStream* stream, PassEvents events) override;
  std::int64_t begin_span(Activity::Kind kind, std::string_view name) override;
  void end_span(std::int64_t span, bool will_resume) override;
  void note_live_bytes(std::int64_t bytes) override;

  void add_launch(std::uint32_t correlation, Interval time) override;
  void add_wait(std::string_view name, Interval time) override;
  void add_traced(std::uint32_t correlation, const Activity& activity, std::string_view name) override;
  void add_dropped(std::int64_t count) override;

 private:
  struct Launch {
    std::uint32_t correlation;
    Activity pass;        ///< as far as the host knows it
    std::uint64_t probe;  ///< the number of its command's PassProbe, or 0
  };

  struct Pending {
    std::uint32_t correlation = 0;
    PassEvents events = {};
    Activity activity;
  };

  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  // These need the lock.
  std::uint32_t number_of(std::string_view name);
  Activity described(const Work* work);
  bool has_room(std::size_t count);
  std::int64_t add_span(Activity::Kind kind, std::string_view name, Interval time);

  // These need the recording to be out of every thread's reach.
  void join_launches();
  void read_events();

  enum class State : std::uint8_t { Reserved, Open, Closed, Taken };

  const std::size_t limit_;
  const int process_;
  State state_ = State::Reserved;
  bool is_traced_ = false;
  Interval time_;
  std::int64_t peak_bytes_ = 0;
  std::int64_t dropped_ = 0;

  std::unordered_map<std::string, std::uint32_t, NameHash, std::equal_to<>> names_{{"", 0}};
  std::map<const BackendStream*, std::int64_t> streams_;
  std::map<std::int64_t, std::int64_t> interrupted_waits_;  ///< each thread's span
  std::vector<Launch> launches_;
  std::vector<Pending> work_;
  std::vector<Activity> spans_;
};

}  // namespace curium::detail
