#pragma once

#include <vector>

namespace curium::detail {

/// Makes sure that the next push_back cannot fail, for a change that must happen whole or not at all.
template <class T>
void make_room_for_one(std::vector<T>& list) {
  if (list.size() == list.capacity()) list.reserve((2 * list.size()) + 1);
}

}  // namespace curium::detail
