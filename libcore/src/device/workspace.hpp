#pragma once

#include <cstddef>
#include <cstdint>

namespace curium::detail {

/// Scratch memory that a library asks for while it runs. It lasts until the command has been submitted.
class Workspace {
 public:
  virtual ~Workspace() = default;

  template <class T = std::byte>
  T* take(std::int64_t count) {
    return reinterpret_cast<T*>(take_bytes(count * static_cast<std::int64_t>(sizeof(T))));
  }

 private:
  virtual std::byte* take_bytes(std::int64_t bytes) = 0;
};

}  // namespace curium::detail
