#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace curium::detail {

/// Remembers objects without keeping them alive, in space proportional to the living ones.
template <class T>
class WeakList {
 public:
  void add(const std::shared_ptr<T>& member) {
    if (members_.size() >= prune_at_) {
      std::erase_if(members_, [](const std::weak_ptr<T>& entry) { return entry.expired(); });
      prune_at_ = std::max(prune_at_, 2 * members_.size());
    }
    members_.push_back(member);
  }

  /// Visits the living members, oldest first. The visitor may not add any.
  template <class Visitor>
  void each(Visitor visit) const {
    for (const std::weak_ptr<T>& entry : members_) {
      if (const std::shared_ptr<T> member = entry.lock()) visit(*member);
    }
  }

 private:
  std::vector<std::weak_ptr<T>> members_;
  std::size_t prune_at_ = 64;
};

}  // namespace curium::detail
