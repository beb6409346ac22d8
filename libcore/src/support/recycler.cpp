#include "support/recycler.hpp"

#include <new>
#include <utility>

/// Null unless AddressSanitizer is linked, which sees a use after free only if memory is really freed.
extern "C" [[gnu::weak]] void __asan_init();  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)

namespace curium::detail {
namespace {

std::size_t max_idle_bytes() { return __asan_init != nullptr ? 0 : std::size_t{16} << 20; }

}  // namespace

Recycler::~Recycler() {
  for (Piece* piece : idle_) {
    while (piece != nullptr) ::operator delete(std::exchange(piece, piece->next));
  }
}

void* Recycler::do_allocate(std::size_t bytes, std::size_t /*alignment*/) {
  const std::size_t grains = bytes / grain + 1;
  if (grains >= idle_.size() || idle_[grains] == nullptr) return ::operator new(grains * grain);
  Piece* const piece = std::exchange(idle_[grains], idle_[grains]->next);
  idle_bytes_ -= grains * grain;
  // The next has most likely left the cache.
  for (std::size_t line = 0; idle_[grains] != nullptr && line < bytes; line += 64)
    __builtin_prefetch(reinterpret_cast<std::byte*>(idle_[grains]) + line, 1);
  return piece;
}

void Recycler::do_deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) {
  const std::size_t grains = bytes / grain + 1;
  if (grains >= idle_.size() || idle_bytes_ >= max_idle_bytes()) return ::operator delete(memory);
  idle_[grains] = new (memory) Piece{idle_[grains]};
  idle_bytes_ += grains * grain;
}

}  // namespace curium::detail
