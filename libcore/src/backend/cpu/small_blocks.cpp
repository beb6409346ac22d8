#include "backend/cpu/small_blocks.hpp"

#include <cstdlib>
#include <new>
#include <utility>

#include "support/integers.hpp"
#include "support/prefetch.hpp"
#include "support/sanitizer.hpp"

namespace curium::detail::cpu {
namespace {

constexpr std::int64_t max_idle_bytes = std::int64_t{64} << 20;

}  // namespace

std::byte* SmallBlocks::allocate(std::int64_t bytes) {
  const std::int64_t units = divide_up(bytes, alignment);
  if (units > most_kept_units || idle_[units] == nullptr)
    return static_cast<std::byte*>(std::aligned_alloc(alignment, units * alignment));
  idle_bytes_ -= units * alignment;
  Idle* const block = std::exchange(idle_[units], idle_[units]->next);
  prefetch(idle_[units], sizeof(Idle));
  return reinterpret_cast<std::byte*>(block);
}

void SmallBlocks::deallocate(std::byte* data, std::int64_t bytes) noexcept {
  const std::int64_t units = divide_up(bytes, alignment);
  if (units > most_kept_units || !may_keep_freed_memory()) return std::free(data);
  if (idle_bytes_ >= max_idle_bytes) free_idle();  // they may be of sizes that are no longer asked for
  idle_[units] = new (data) Idle{idle_[units]};
  idle_bytes_ += units * alignment;
}

void SmallBlocks::free_idle() noexcept {
  for (Idle*& block : idle_) {
    while (block != nullptr) std::free(std::exchange(block, block->next));
  }
  idle_bytes_ = 0;
}

}  // namespace curium::detail::cpu
