#include "runtime/graph_lock.hpp"

#include "device/caller.hpp"
#include "runtime/foreign_owner.hpp"

namespace curium::detail {
namespace {

thread_local int locks_held = 0;

}  // namespace

void GraphLock::lock() {
  if (try_lock()) return;
  before_blocking();
  wait_for_lock();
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
  deferred_mutex_.lock();
}

void GraphLock::thaw() {
  deferred_mutex_.unlock();
  mutex_.unlock();
}

}  // namespace curium::detail
