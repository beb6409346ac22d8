#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "backend/cpu/small_blocks.hpp"

namespace curium::detail::cpu {

/// Host memory for arrays. Large blocks are kept for reuse, because touching fresh pages costs more
/// than most kernels do.
class HostPool {
 public:
  /// Null if there is no room.
  std::byte* allocate(std::int64_t bytes);
  void deallocate(std::byte* data, std::int64_t bytes) noexcept;

 private:
  struct Mapping {
    std::byte* data;
    std::int64_t bytes;
  };

  std::byte* take_spare(std::int64_t bytes);
  void trim_to(std::int64_t bytes);

  SmallBlocks small_;
  std::deque<Mapping> spare_;  ///< oldest first
  std::int64_t spare_bytes_ = 0;
  std::int64_t used_bytes_ = 0;
};

}  // namespace curium::detail::cpu
