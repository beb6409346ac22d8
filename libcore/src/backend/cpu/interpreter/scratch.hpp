#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/integers.hpp"

namespace curium::detail::cpu {

inline constexpr std::int64_t cache_line = 64;

/// One thread's working memory, which may be kept from kernel to kernel.
class Scratch {
 public:
  /// At least that many bytes, aligned for any vector. An earlier result may no longer be used.
  std::byte* reserve(std::int64_t bytes) {
    lines_.resize(std::max<std::size_t>(lines_.size(), divide_up(bytes, cache_line)));
    return lines_.data()->bytes.data();
  }

 private:
  struct alignas(cache_line) Line {
    std::array<std::byte, cache_line> bytes;
  };
  std::vector<Line> lines_;
};

}  // namespace curium::detail::cpu
