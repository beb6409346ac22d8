#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "backend/cuda/runtime/allocators.hpp"
#include "backend/cuda/runtime/context.hpp"
#include "support/idle_timer.hpp"

namespace curium::detail::cuda {

/// A GPU's memory, kept for reuse until the GPU falls idle. It is never destroyed once it has been used.
class DevicePool {
 public:
  /// Buffers of up to this size are reused with no call of the driver.
  static constexpr std::int64_t most_small_bytes = 128 << 10;

  /// It keeps no more than `limit` bytes, with those in use.
  DevicePool(const Context& context, std::int64_t limit);

  /// Null if there is no room, even after trimming the pool.
  std::byte* allocate(std::int64_t bytes);
  void deallocate(std::byte* data, CUstream stream) noexcept;

  /// As `deallocate`, but a small buffer may wait here for an allocation in the same stream, since the driver takes
  /// longer over the two than the rest of a small operation does. It needs the engine's lock, as `allocate` does.
  void recycle(std::byte* data, std::int64_t bytes, CUstream stream) noexcept;

  /// Waits for the GPU, and gives all that is kept back to the driver. It needs the engine's lock.
  void release();

  void open_to(CUdevice peer) { allocator_->open_to(peer); }

  /// Names the one stream whose buffers are kept. It must last as long as the pool is used.
  void recycle_in(CUstream stream) { recycling_stream_ = stream; }
  bool recycles_in(CUstream stream) const { return stream == recycling_stream_; }

 private:
  void free_idle_buffers() noexcept;
  void note_freed(std::int64_t bytes, CUstream stream) noexcept;
  bool trim_if_done() noexcept;

  const Context& context_;
  std::unique_ptr<Allocator> allocator_;
  std::int64_t max_recycled_bytes_;
  std::int64_t max_idle_bytes_;
  CUstream recycling_stream_ = nullptr;
  std::unordered_map<std::int64_t, std::vector<std::byte*>> idle_;  ///< by size
  std::int64_t idle_bytes_ = 0;

  Owned<CUevent, &Driver::cuEventDestroy> last_free_;
  std::int64_t freed_bytes_ = 0;  ///< since that was recorded
  IdleTimer idle_timer_{[this] { return trim_if_done(); }};
};

}  // namespace curium::detail::cuda
