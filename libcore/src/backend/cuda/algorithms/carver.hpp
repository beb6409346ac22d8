#pragma once

#include <cstddef>
#include <cstdint>

#include "support/integers.hpp"

namespace curium::detail::cuda {

/// Cuts one block of scratch memory into aligned buffers. With no block, it only measures them.
class Carver {
 public:
  explicit Carver(std::byte* block) : block_(block) {}

  std::byte* take(std::int64_t bytes) {
    std::byte* const buffer = block_ != nullptr ? block_ + taken_ : nullptr;
    taken_ += round_up(bytes, alignment);
    return buffer;
  }

  std::int64_t taken() const { return taken_; }

 private:
  static constexpr std::int64_t alignment = 256;

  std::byte* block_;
  std::int64_t taken_ = 0;
};

}  // namespace curium::detail::cuda
