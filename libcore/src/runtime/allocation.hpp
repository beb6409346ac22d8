#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/buffer.hpp"
#include "runtime/foreign_owner.hpp"
#include "runtime/history.hpp"
#include "runtime/recording/error_flags.hpp"
#include "support/recycler.hpp"

namespace curium::detail {

class Engine;

/// What a Buffer owns. Only the runtime looks inside.
struct Allocation {
  Engine& engine;
  PinnedMemory* pinned;
  std::int64_t bytes;
  History history;
  std::byte* data = nullptr;
  std::unique_ptr<ForeignOwner> foreign = nullptr;
  int number = -1;  ///< in its trace, if it is a virtual buffer, which has no memory
  ErrorWatch watch = {};

  static void* operator new(std::size_t size) { return take_piece(size); }
  static void operator delete(void* memory, std::size_t size) noexcept { recycle_piece(memory, size); }

  /// Orders the timeline's stream after the earlier uses that conflict with this one, and gives the address.
  std::byte* use(const Timeline& timeline, bool writes) {
    if (writes) {
      history.before_write(timeline);
    } else {
      history.before_read(timeline);
    }
    if (pinned != nullptr) pinned->check_mapped();
    return data;
  }
};

/// For use within a command that names the buffer.
template <class T>
T* unordered_address(BufferRef place) {
  return reinterpret_cast<T*>(place.allocation->data + place.offset);
}

}  // namespace curium::detail
