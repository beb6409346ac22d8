#include "runtime/graph_lock.hpp"

#include "curium/error.hpp"
#include "device/caller.hpp"
#include "device/stream.hpp"
#include "runtime/foreign_owner.hpp"

namespace curium::detail {
namespace {

thread_local int locks_held = 0;

}  // namespace

class GraphLock::LoanEnd final : public BackendEvent {
 public:
  void reach() {
    is_reached_ = true;
    is_reached_.notify_all();
  }
  bool is_reached() const override { return is_reached_; }
  void wait() const override {
    if (!is_reached_) before_blocking();
    is_reached_.wait(false);
  }
  double seconds_since(const BackendEvent& /*start*/) const override {
    throw ArgumentError("the end of another call is not a timed event");
  }

 private:
  std::atomic<bool> is_reached_ = false;
};

void GraphLock::lock() {
  if (!try_lock()) {
    before_blocking();
    wait_for_lock();
  }
  // A caller that could not be sent away cannot be a guest.
  if (loan_ && is_outermost() && caller().may_block && !caller().waits_outside) {
    unlock();
    mutex_.lock();
    wait_for_return();
    take_ownership();
  }
}

void GraphLock::wait_for_return() {
  std::unique_lock held(mutex_, std::adopt_lock);
  returned_.wait(held, [&] { return !loan_; });
  held.release();
}

bool GraphLock::lend(Device device) {
  if (locks_held > 1) return false;
  loan_end_ = std::make_shared<LoanEnd>();
  loan_.emplace(device, loan_end_);
  lenders_depth_ = std::exchange(depth_, 0);
  owner_.store(std::thread::id(), std::memory_order_relaxed);
  mutex_.unlock();
  return true;
}

void GraphLock::reclaim() noexcept {
  mutex_.lock();
  owner_.store(std::this_thread::get_id(), std::memory_order_relaxed);
  depth_ = lenders_depth_;
  loan_.reset();
  std::exchange(loan_end_, nullptr)->reach();
  returned_.notify_all();
}

void GraphLock::wait_for_lock() {
  mutex_.lock();
  take_ownership();
}

bool GraphLock::try_lock() {
  if (owner_.load(std::memory_order_relaxed) == std::this_thread::get_id()) {
    ++depth_;
    return true;
  }
  if (!mutex_.try_lock()) return false;
  take_ownership();
  return true;
}

void GraphLock::take_ownership() {
  owner_.store(std::this_thread::get_id(), std::memory_order_relaxed);
  depth_ = 1;
  ++locks_held;
  if (loan_) {
    pass_state().loan = &*loan_;
  } else if (++turn_ == 0) {
    turn_ = 1;
  }
  run_deferred();
}

void GraphLock::unlock() {
  if (!is_outermost()) {
    --depth_;
    return;
  }
  do {
    run_deferred();
    depth_ = 0;
    --locks_held;
    if (loan_) pass_state().loan = nullptr;
    owner_.store(std::thread::id(), std::memory_order_relaxed);
    mutex_.unlock();
  } while (has_deferred_ && try_lock());  // one arrived meanwhile, and would wait for the next operation
  if (locks_held == 0) ForeignOwner::release_those_due();
}

void GraphLock::run_deferred() {
  if (!has_deferred_) return;
  std::vector<std::function<void()>> cleanups;
  {
    const std::lock_guard held(deferred_mutex_);
    cleanups.swap(deferred_);
    has_deferred_ = false;
  }
  for (const auto& cleanup : cleanups) cleanup();
}

void GraphLock::freeze() {
  mutex_.lock();
  wait_for_return();
  deferred_mutex_.lock();
}

void GraphLock::thaw() {
  deferred_mutex_.unlock();
  mutex_.unlock();
}

}  // namespace curium::detail
