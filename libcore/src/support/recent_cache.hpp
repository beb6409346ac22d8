#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <utility>

namespace curium::detail {

/// The values of the few keys that were used last.
template <class Key, class Value, std::size_t Capacity>
class RecentCache {
 public:
  /// The key's value, from `make` if there is none. It lasts until `Capacity` other keys have been used.
  template <class Make>
  Value& find_or_make(const Key& key, Make make) {
    const auto found = std::ranges::find(entries_, key, &std::pair<Key, Value>::first);
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      entries_.emplace_front(key, make());
      if (entries_.size() > Capacity) entries_.pop_back();
    }
    return entries_.front().second;
  }

 private:
  std::list<std::pair<Key, Value>> entries_;  ///< the latest first
};

}  // namespace curium::detail
