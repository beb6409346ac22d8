// Keeps small pieces of host memory for reuse. A garbage collector frees thousands at once, which overflows malloc's
// own caches and makes it the largest cost of a small operation. Each thread keeps what it frees, so no lock is needed.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace curium::detail {

void* take_piece(std::size_t bytes);
void recycle_piece(void* piece, std::size_t bytes) noexcept;

/// An allocator.
template <class T>
struct Recycler {
  using value_type = T;

  Recycler() = default;
  template <class Other>
  Recycler(Recycler<Other> /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(take_piece(count * sizeof(T))); }
  void deallocate(T* piece, std::size_t count) noexcept { recycle_piece(static_cast<void*>(piece), count * sizeof(T)); }

  friend bool operator==(Recycler, Recycler) = default;
};

template <class T>
using RecycledVector = std::vector<T, Recycler<T>>;

/// As make_shared.
template <class T, class... Arguments>
std::shared_ptr<T> make_recycled(Arguments&&... arguments) {
  return std::allocate_shared<T>(Recycler<T>(), std::forward<Arguments>(arguments)...);
}

}  // namespace curium::detail
