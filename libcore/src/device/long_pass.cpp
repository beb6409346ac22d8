#include "device/long_pass.hpp"

#include "device/caller.hpp"

namespace curium::detail {
namespace {

/// About 15 ms.
constexpr double noticeable_steps = 1 << 25;

void ask_for(double steps, bool may_cancel) {
  if (steps > noticeable_steps) {
    refuse_guest();
    if (may_cancel && caller().waits_outside && caller().cancel == nullptr) throw Retry(Retry::After::AllowingCancel);
  }
  before_blocking();
}

}  // namespace

PassState& pass_state() {
  thread_local PassState state;
  return state;
}

void expect_long_passes(double steps) {
  if (steps > blocking_steps) ask_for(steps, true);
}

void LongPass::begin(double steps, Cancelling cancelling) {
  PassState& state = pass_state();
  const bool may_cancel = cancelling == Cancelling::Possible && state.owner != nullptr && state.owner->is_invisible();
  ask_for(state.steps + steps, may_cancel);
  if (state.owner != nullptr && !is_guest() && state.owner->lend_lock()) lender_ = state.owner;
  state.steps += steps;
  state.cancel = may_cancel ? caller().cancel : nullptr;
  has_begun_ = true;
}

LongPass::~LongPass() {
  if (!has_begun_) return;
  pass_state().cancel = nullptr;
  if (lender_ != nullptr) lender_->reclaim_lock();
}

}  // namespace curium::detail
