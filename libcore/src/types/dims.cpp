#include "curium/dims.hpp"

#include <bit>

namespace curium {

std::size_t Dims::capacity() const { return spilled() ? std::bit_ceil(count_) : inline_capacity; }

std::int64_t* Dims::copied(std::size_t room) const {
  auto* const copy = new std::int64_t[room];
  std::copy(begin(), end(), copy);
  return copy;
}

void Dims::push_to_heap(std::int64_t value) {
  if (count_ == capacity()) {
    std::int64_t* const larger = copied(std::bit_ceil(count_ + 1));
    if (spilled()) delete[] values_.heap;
    values_.heap = larger;
  }
  values_.heap[count_++] = value;
}

}  // namespace curium
