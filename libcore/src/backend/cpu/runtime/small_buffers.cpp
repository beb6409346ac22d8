#include "backend/cpu/runtime/small_buffers.hpp"

#include <cstdlib>
#include <new>
#include <utility>

#include "support/integers.hpp"
#include "support/prefetch.hpp"
#include "support/sanitizer.hpp"

namespace curium::detail::cpu {

/// glibc's aligned_alloc does not reuse what it freed, if anything has settled in the gaps. So a buffer is aligned
/// here, with the heap's own address before it.
std::byte* SmallBuffers::take_from_heap(std::int64_t bytes) {
  void* const start = std::malloc(bytes + alignment);
  if (start == nullptr) return nullptr;
  std::byte* const buffer =
      static_cast<std::byte*>(start) + alignment - reinterpret_cast<std::uintptr_t>(start) % alignment;
  reinterpret_cast<void**>(buffer)[-1] = start;
  return buffer;
}

void SmallBuffers::give_to_heap(void* buffer) { std::free(static_cast<void**>(buffer)[-1]); }

std::byte* SmallBuffers::allocate(std::int64_t bytes) {
  const std::int64_t units = divide_up(bytes, alignment);
  if (units > most_kept_units || idle_[units] == nullptr) return take_from_heap(units * alignment);
  idle_bytes_ -= units * alignment;
  Idle* const buffer = std::exchange(idle_[units], idle_[units]->next);
  prefetch(idle_[units], sizeof(Idle));
  return reinterpret_cast<std::byte*>(buffer);
}

void SmallBuffers::deallocate(std::byte* data, std::int64_t bytes) noexcept {
  const std::int64_t units = divide_up(bytes, alignment);
  if (units > most_kept_units || !may_keep_freed_memory()) return give_to_heap(data);
  if (idle_bytes_ >= max_idle_bytes_) free_idle();  // they may be of sizes that are no longer asked for
  idle_[units] = new (data) Idle{idle_[units]};
  idle_bytes_ += units * alignment;
}

void SmallBuffers::free_idle() noexcept {
  for (Idle*& buffer : idle_) {
    while (buffer != nullptr) give_to_heap(std::exchange(buffer, buffer->next));
  }
  idle_bytes_ = 0;
}

}  // namespace curium::detail::cpu
