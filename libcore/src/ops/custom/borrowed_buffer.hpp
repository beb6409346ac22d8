#pragma once

#include <cstddef>
#include <cstdint>

#include "array/view.hpp"
#include "runtime/command.hpp"

namespace curium::detail {

/// Lends an array's elements, side by side in device memory, to a user's kernel. It needs an EngineGuard.
///
/// Borrow every array of a launch, then name them in its command, submit that, and give each back. Until the launch,
/// nothing visible has changed. A view that is not contiguous is copied in, and if it is writable, back.
class BorrowedBuffer {
 public:
  enum class Access : std::uint8_t { Read, ReadAndWrite };

  /// A view that starts at no multiple of `alignment` bytes is copied too.
  BorrowedBuffer(Array array, Access access, std::size_t alignment = 1);

  static bool needs_copy(const Array& array, std::size_t alignment);

  BufferUse use() const;

  /// It never throws Retry.
  void give_back() const;

 private:
  Array array_;
  Access access_;
  bool is_empty_;
  NodePtr copy_;
};

}  // namespace curium::detail
