#pragma once

#include <cstdint>
#include <string>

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

/// Says what an origin stands for, such as "train.rb:12". The errors of compiled functions then begin with that.
void name_origin(std::int64_t origin, std::string name);

namespace detail {
/// The text, after the origin's name if it has one.
std::string located(std::int64_t origin, const std::string& text);
}  // namespace detail

}  // namespace curium
