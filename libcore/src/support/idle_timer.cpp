#include "support/idle_timer.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace curium::detail {
namespace {

constexpr std::chrono::milliseconds period{1500};

/// Held during an action, and for good from the start of exit, whose handlers take libraries down.
std::mutex acting;

void stop_actions_at_exit() {
  static const pid_t process = getpid();
  static const int registered = std::atexit([] {
    if (getpid() == process) acting.lock();  // a forked child has no timer, but may have the mutex held
  });
  static_cast<void>(registered);
}

}  // namespace

void IdleTimer::arm() noexcept {
  touch();
  if (is_armed_.exchange(true)) return;
  try {
    stop_actions_at_exit();
    std::thread([this] { wait_and_act(); }).detach();
  } catch (const std::exception&) {
    is_armed_ = false;
  }
}

void IdleTimer::wait_and_act() {
  for (bool is_done = false; !is_done;) {
    const std::uint64_t seen = events_;
    std::this_thread::sleep_for(period);
    if (events_ != seen) continue;
    const std::lock_guard held(acting);
    is_armed_ = false;
    is_done = action_() || is_armed_.exchange(true);
  }
}

}  // namespace curium::detail
