#pragma once

#include <cstdint>

namespace curium {

/// Whether a Profiler is recording.
bool profile_is_active();

/// Has a profile note a number of the caller's, such as a source line, beside all that this thread starts or waits
/// for during the guard's lifetime.
class OriginGuard {
 public:
  explicit OriginGuard(std::int64_t origin);
  ~OriginGuard();
  OriginGuard(const OriginGuard&) = delete;
  OriginGuard& operator=(const OriginGuard&) = delete;

  std::int64_t origin() const { return origin_; }

  /// Whether a profile has noted it. Most calls only extend an expression, and leave no record.
  bool was_used() const { return was_used_; }

  /// The origin of this thread's innermost guard, which then counts as used, or 0.
  static std::int64_t use_current();

 private:
  std::int64_t origin_;
  bool was_used_ = false;
  OriginGuard* outer_;
};

}  // namespace curium
