#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <thread>
#include <vector>

#include "device/long_pass.hpp"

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

  // Lending, as device/long_pass.hpp describes it. The holder of the lock calls these.

  /// What a call notes in the things that it uses, so that guests keep off them.
  using Claim = std::uint32_t;
  void claim(Claim& mark) const {
    if (!loan_) mark = turn_;
  }
  /// Throws Retry, if the caller is a guest and the lender has claimed the mark's owner.
  void check_unclaimed(Claim mark) const {
    if (loan_ && mark == turn_) refuse_guest();
  }
  bool is_lent() const { return loan_.has_value(); }
  /// Returns false if the thread holds another device's lock too, which a guest might wait for.
  bool lend(Device device);
  void reclaim() noexcept;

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

  class LoanEnd;

  void wait_for_lock();
  void wait_for_return();
  void take_ownership();
  void run_deferred();

  std::mutex mutex_;
  std::atomic<std::thread::id> owner_;
  int depth_ = 0;
  Claim turn_ = 0;  ///< counts the calls that have held the lock, other than guests
  std::optional<Event> loan_;
  std::shared_ptr<LoanEnd> loan_end_;
  int lenders_depth_ = 0;
  std::condition_variable returned_;

  std::mutex deferred_mutex_;
  std::vector<std::function<void()>> deferred_;
  std::atomic<bool> has_deferred_ = false;
};

}  // namespace curium::detail
