#pragma once

#include <future>
#include <utility>

namespace curium::detail {

/// Runs deep work, such as a compiler, on a thread of its own, since the caller may be a fiber with a small stack.
template <class Work>
auto on_own_stack(Work work) {
  return std::async(std::launch::async, std::move(work)).get();
}

}  // namespace curium::detail
