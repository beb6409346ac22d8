#pragma once

#include "curium/cooperation.hpp"

namespace curium::detail {

/// How the call in progress on this thread cooperates.
const Cooperation& caller();

/// Precedes a wait, a compile or a long pass. Throws Retry if the caller must not block.
inline void before_blocking() {
  if (!caller().may_block) throw Retry(Retry::After::AllowingBlock);
}

}  // namespace curium::detail
