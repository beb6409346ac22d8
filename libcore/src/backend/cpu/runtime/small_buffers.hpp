#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace curium::detail::cpu {

/// Buffers from the heap. The smallest are kept for reuse, because a collector frees thousands at once, and malloc
/// would then take longer over each than a kernel does.
class SmallBuffers {
 public:
  explicit SmallBuffers(std::int64_t max_idle_bytes)
      : max_idle_bytes_(std::min(max_idle_bytes, std::int64_t{64} << 20)) {}
  ~SmallBuffers() { free_idle(); }
  SmallBuffers(const SmallBuffers&) = delete;
  SmallBuffers& operator=(const SmallBuffers&) = delete;

  /// Null if there is no room.
  std::byte* allocate(std::int64_t bytes);
  void deallocate(std::byte* data, std::int64_t bytes) noexcept;
  void free_idle() noexcept;

 private:
  struct Idle {
    Idle* next;
  };

  /// The same for every buffer, because BLAS may order its sums by an operand's alignment.
  static constexpr std::int64_t alignment = 64;
  static constexpr std::int64_t most_kept_units = (std::int64_t{16} << 10) / alignment;

  static std::byte* take_from_heap(std::int64_t bytes);
  static void give_to_heap(void* buffer);

  std::int64_t max_idle_bytes_;
  std::array<Idle*, most_kept_units + 1> idle_{};  ///< by size, in units of the alignment
  std::int64_t idle_bytes_ = 0;
};

}  // namespace curium::detail::cpu
