#pragma once

#include <memory>

namespace curium::detail {

/// What `slot` holds, after filling it from `make` if it is empty.
template <class T, class Make>
T& made_once(std::unique_ptr<T>& slot, Make make) {
  if (!slot) slot = make();
  return *slot;
}

}  // namespace curium::detail
