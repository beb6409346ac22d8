#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <new>
#include <thread>
#include <vector>

namespace curium::detail {

/// Guards one device's graph. It is re-entrant, since operations are made of other operations, and
/// unlike a recursive mutex it can be unlocked in a forked child.
class GraphLock {
 public:
  /// Throws Retry instead of waiting, if the caller must not block.
  void lock();
  bool try_lock();
  void unlock();

  /// Whether the calling thread, which holds the lock, has taken it only once.
  bool is_outermost() const { return depth_ == 1; }

  /// Runs `cleanup` under the lock: now if that needs no wait, else when its holder is done.
  /// Destructors use it, because a garbage collector runs them at any moment.
  template <class Cleanup>
  void without_waiting(Cleanup cleanup) {
    if (!try_lock()) {
      if (defer(cleanup)) {
        if (try_lock()) unlock();  // the holder left before it could see this one
        return;
      }
      wait_for_lock();  // a destructor cannot fail either
    }
    const std::lock_guard held(*this, std::adopt_lock);
    const Cleanup run_and_destroy = std::move(cleanup);
    run_and_destroy();
  }

  /// Brackets a fork, so that the child inherits no change in progress.
  void freeze();
  void thaw();

 private:
  /// Takes the cleanup, unless there is no memory for it.
  template <class Cleanup>
  bool defer(Cleanup& cleanup) {
    try {
      const std::lock_guard held(deferred_mutex_);
      deferred_.emplace_back(std::move(cleanup));
      has_deferred_ = true;
      return true;
    } catch (const std::bad_alloc&) {
      return false;
    }
  }

  void wait_for_lock();
  void take_ownership();
  void run_deferred();

  std::mutex mutex_;
  std::atomic<std::thread::id> owner_;
  int depth_ = 0;

  std::mutex deferred_mutex_;
  std::vector<std::function<void()>> deferred_;
  std::atomic<bool> has_deferred_ = false;
};

}  // namespace curium::detail
