#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "backend/cuda/context.hpp"

namespace curium::detail::cuda {

/// Plain device memory, allocated and freed in a stream's order, so that neither waits.
class DevicePool {
 public:
  explicit DevicePool(const Context& context);

  /// Null if there is no room, even after trimming the pool.
  std::byte* allocate(std::int64_t bytes);
  void deallocate(std::byte* data, CUstream stream) noexcept;

  /// As `deallocate`, but a small block may wait here for an allocation in the same stream, since the driver takes
  /// longer over the two than the rest of a small operation does. It needs the engine's lock, as `allocate` does.
  void recycle(std::byte* data, std::int64_t bytes, CUstream stream) noexcept;

  /// Names the one stream whose blocks are kept. It must last as long as the pool is used.
  void recycle_in(CUstream stream) { recycling_stream_ = stream; }

 private:
  void free_idle_blocks() noexcept;

  const Context& context_;
  Owned<CUmemoryPool, &Driver::cuMemPoolDestroy> pool_;
  CUstream recycling_stream_ = nullptr;
  std::unordered_map<std::int64_t, std::vector<std::byte*>> idle_;  ///< by size
  std::int64_t idle_bytes_ = 0;
};

}  // namespace curium::detail::cuda
