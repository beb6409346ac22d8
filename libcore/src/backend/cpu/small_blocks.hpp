#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace curium::detail::cpu {

/// Blocks from the heap. The smallest are kept for reuse, because a collector frees thousands at once, and malloc would
/// then take longer over each than a kernel does.
class SmallBlocks {
 public:
  SmallBlocks() = default;
  ~SmallBlocks() { free_idle(); }
  SmallBlocks(const SmallBlocks&) = delete;
  SmallBlocks& operator=(const SmallBlocks&) = delete;

  /// Null if there is no room.
  std::byte* allocate(std::int64_t bytes);
  void deallocate(std::byte* data, std::int64_t bytes) noexcept;

 private:
  struct Idle {
    Idle* next;
  };

  /// The same for every block, because BLAS may order its sums by an operand's alignment.
  static constexpr std::int64_t alignment = 64;
  static constexpr std::int64_t most_kept_units = (std::int64_t{16} << 10) / alignment;

  void free_idle() noexcept;

  std::array<Idle*, most_kept_units + 1> idle_{};  ///< by size, in units of the alignment
  std::int64_t idle_bytes_ = 0;
};

}  // namespace curium::detail::cpu
