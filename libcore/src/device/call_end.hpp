#pragma once

namespace curium::detail {

/// Has `action` run when this thread's outermost CooperationGuard ends, in place of any earlier one. Every call of the
/// C interface has one. Returns false if the thread has none.
bool run_at_end_of_call(void (*action)() noexcept);

}  // namespace curium::detail
