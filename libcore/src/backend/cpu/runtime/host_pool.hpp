#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "backend/cpu/runtime/small_buffers.hpp"

namespace curium::detail::cpu {

/// Host memory for arrays. Large buffers are kept for reuse, because touching fresh pages costs more
/// than most kernels do.
class HostPool {
 public:
  /// What is in use and what is kept take no more than `limit` together.
  explicit HostPool(std::int64_t limit) : limit_(limit), small_(limit / 16) {}

  /// Null if there is no room.
  std::byte* allocate(std::int64_t bytes);
  void deallocate(std::byte* data, std::int64_t bytes) noexcept;
  /// Gives back all that is kept.
  void release();

 private:
  struct Mapping {
    std::byte* data;
    std::int64_t bytes;
  };

  std::byte* take_spare(std::int64_t bytes);
  void trim_to(std::int64_t bytes);

  std::int64_t limit_;
  SmallBuffers small_;
  std::deque<Mapping> spare_;  ///< oldest first
  std::int64_t spare_bytes_ = 0;
  std::int64_t used_bytes_ = 0;
};

}  // namespace curium::detail::cpu
