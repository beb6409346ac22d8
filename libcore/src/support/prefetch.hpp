#pragma once

#include <cstddef>
#include <cstdint>

namespace curium::detail {

/// Starts bringing memory into the cache, to be written.
inline void prefetch(const void* first, std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  const auto start = reinterpret_cast<std::uintptr_t>(first);
  for (std::uintptr_t line = start / cache_line * cache_line; line < start + bytes; line += cache_line)
    __builtin_prefetch(reinterpret_cast<const void*>(line), 1);  // NOLINT(performance-no-int-to-ptr)
  asm volatile("");  // or GCC takes the function to have no effect, and drops its calls
}

/// For an object that make_shared or its like has put just after its reference counts.
template <class T>
void prefetch_shared(const T* object) {
  constexpr std::size_t counts = 16;
  prefetch(reinterpret_cast<const std::byte*>(object) - counts, counts + sizeof(T));
}

}  // namespace curium::detail
