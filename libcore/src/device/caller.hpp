#pragma once

#include "curium/cooperation.hpp"
#include "curium/stream.hpp"
#include "device/long_pass.hpp"

namespace curium::detail {

/// How the call in progress on this thread cooperates.
const Cooperation& caller();

/// The stream of this thread's innermost StreamGuard, or null.
const Stream* callers_stream();

/// Precedes a wait, a compile or a long pass. Throws Retry if the caller must not block.
inline void before_blocking() {
  if (!caller().may_block) throw Retry(Retry::After::AllowingBlock);
}

/// Precedes a wait for something that needs no lock to get there. Throws Retry if the caller can wait for it outside.
inline void before_awaiting(const Event& event) {
  if (!caller().may_block || caller().waits_outside) throw Retry(event);
}

/// Held from a call's first visible write to its last, since it can no longer be repeated.
class PastRetrying {
 public:
  PastRetrying() { refuse_guest(); }

 private:
  CooperationGuard as_if_alone_{{}};
};

}  // namespace curium::detail
