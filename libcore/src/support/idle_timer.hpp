#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace curium::detail {

/// Runs an action on a thread of its own, once nothing has happened for a while. The action does not run during or
/// after the process's exit. A timer is never destroyed once it has been armed.
class IdleTimer {
 public:
  /// The action returns false to be tried again later. It must not throw.
  explicit IdleTimer(std::function<bool()> action) : action_(std::move(action)) {}

  /// Notes that something has happened.
  void touch() { events_.fetch_add(1, std::memory_order_relaxed); }

  /// Asks for the action, unless there is no thread to be had.
  void arm() noexcept;

 private:
  void wait_and_act();

  std::function<bool()> action_;
  std::atomic<std::uint64_t> events_ = 0;
  std::atomic<bool> is_armed_ = false;
};

}  // namespace curium::detail
