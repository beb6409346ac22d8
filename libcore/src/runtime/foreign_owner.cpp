#include "runtime/foreign_owner.hpp"

#include <atomic>
#include <exception>

#include "runtime/history.hpp"

namespace curium::detail {
namespace {

/// It has no lock, which a fork could inherit while it is held.
std::atomic<ForeignOwner*> waiting = nullptr;

thread_local bool is_releasing = false;
thread_local bool has_arrivals = false;

}  // namespace

void ForeignOwner::release_after(History* uses) {
  if (uses != nullptr) last_use_ = uses->gather_uses().record_event(BackendStream::Timing::Off);
  enlist();
  has_arrivals = true;
}

void ForeignOwner::release_those_due() noexcept {
  if (waiting.load(std::memory_order_relaxed) == nullptr || is_releasing) return;
  // One owner may hold an export of another's array, and so on. A loop bounds the stack.
  is_releasing = true;
  for (has_arrivals = true; std::exchange(has_arrivals, false);) {
    ForeignOwner* owner = waiting.exchange(nullptr);
    while (owner != nullptr) std::exchange(owner, owner->next_)->release_or_enlist();
  }
  is_releasing = false;
}

void ForeignOwner::enlist() {
  next_ = waiting.load();
  while (!waiting.compare_exchange_weak(next_, this)) {
  }
}

void ForeignOwner::release_or_enlist() noexcept {
  try {
    if (last_use_ && !last_use_->is_reached()) return enlist();
    delete this;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the device is lost
  }
}

}  // namespace curium::detail
