#include "support/recycler.hpp"

#include <array>
#include <new>

#include "support/prefetch.hpp"
#include "support/sanitizer.hpp"

namespace curium::detail {
namespace {

constexpr std::size_t grain = alignof(std::max_align_t);
constexpr std::size_t most_idle_grains = (std::size_t{16} << 20) / grain;

struct Piece {
  Piece* next;
};

/// It has no destructor, since arrays may be released at any point of a thread's exit.
struct Shelves {
  std::array<Piece*, 32> idle{};  ///< by size, in grains
  std::size_t room = 0;           ///< in grains
  bool was_opened = false;
};

thread_local Shelves shelves;

/// Gives this thread's shelves their room, for as long as it lives.
class Opening {
 public:
  Opening() {
    shelves.room = may_keep_freed_memory() ? most_idle_grains : 0;
    shelves.was_opened = true;
  }
  ~Opening() {
    for (Piece*& piece : shelves.idle) {
      while (piece != nullptr) ::operator delete(std::exchange(piece, piece->next));
    }
    shelves.room = 0;
  }
  Opening(const Opening&) = delete;
  Opening& operator=(const Opening&) = delete;
};

/// A thread that only frees, such as a collector's, thus keeps nothing.
[[gnu::noinline]] void* new_piece(std::size_t grains) {
  if (!shelves.was_opened) thread_local const Opening opening;
  return ::operator new(grains * grain);
}

}  // namespace

void* take_piece(std::size_t bytes) {
  const std::size_t grains = (bytes + grain - 1) / grain;
  Shelves& own = shelves;
  if (grains >= own.idle.size() || own.idle[grains] == nullptr) return new_piece(grains);
  Piece* const piece = own.idle[grains];
  Piece* const next = own.idle[grains] = piece->next;
  own.room += grains;
  if (next != nullptr) prefetch(next, bytes);  // it has most likely left the cache
  return piece;
}

void recycle_piece(void* piece, std::size_t bytes) noexcept {
  const std::size_t grains = (bytes + grain - 1) / grain;
  Shelves& own = shelves;
  if (grains == 0 || grains >= own.idle.size() || grains > own.room) return ::operator delete(piece);
  own.idle[grains] = new (piece) Piece{own.idle[grains]};
  own.room -= grains;
}

}  // namespace curium::detail
