#pragma once

#include <cstddef>
#include <cstdint>

#include "support/integers.hpp"

namespace curium::detail::cuda {

/// Cuts one buffer of scratch memory into aligned buffers. With no buffer, it only measures them.
class Carver {
 public:
  explicit Carver(std::byte* buffer) : buffer_(buffer) {}

  std::byte* take(std::int64_t bytes) {
    std::byte* const buffer = buffer_ != nullptr ? buffer_ + taken_ : nullptr;
    taken_ += round_up(bytes, alignment);
    return buffer;
  }

  std::int64_t taken() const { return taken_; }

 private:
  static constexpr std::int64_t alignment = 256;

  std::byte* buffer_;
  std::int64_t taken_ = 0;
};

}  // namespace curium::detail::cuda
