// Results that are kept only to save computing them again: see array/memoized.hpp.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "support/member_list.hpp"
#include "types/layout.hpp"

namespace curium::detail {

struct Node;
class Memos;

/// The findings of each of its sources share it, so a write to any of those ends its use.
struct Memo : ListMember {
  Memo(Memos& all, std::uint64_t digest) : owner(all), key(digest) {}
  ~Memo() { forget(); }
  Memo(const Memo&) = delete;
  Memo& operator=(const Memo&) = delete;

  void keep(std::shared_ptr<Node> stored, const Layout& elements, std::int64_t size);
  void forget();

  Memos& owner;
  std::uint64_t key;           ///< of the function, its settings, and its sources with their layouts
  std::shared_ptr<Node> node;  ///< null until it is kept
  Layout layout;
  std::int64_t bytes = 0;
};

/// Those that one engine keeps. They give way to any other use of its memory.
class Memos {
 public:
  std::int64_t bytes() const { return bytes_; }
  void forget_all() {
    kept_.each([](Memo& memo) { memo.forget(); });
  }

 private:
  friend struct Memo;

  MemberList<Memo> kept_;
  std::int64_t bytes_ = 0;
};

inline void Memo::keep(std::shared_ptr<Node> stored, const Layout& elements, std::int64_t size) {
  forget();
  node = std::move(stored);
  layout = elements;
  owner.bytes_ += bytes = size;
  owner.kept_.add(*this);
}

inline void Memo::forget() {
  leave_list();
  owner.bytes_ -= std::exchange(bytes, 0);
  node.reset();
}

}  // namespace curium::detail
