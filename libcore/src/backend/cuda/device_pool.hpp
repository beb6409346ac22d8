#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/cuda/context.hpp"

namespace curium::detail::cuda {

/// Plain device memory, allocated and freed in a stream's order, so that neither waits.
class DevicePool {
 public:
  explicit DevicePool(const Context& context);

  /// Null if there is no room, even after trimming the pool.
  std::byte* allocate(std::int64_t bytes);
  void deallocate(std::byte* data, CUstream stream) noexcept;

 private:
  const Context& context_;
  Owned<CUmemoryPool, &Driver::cuMemPoolDestroy> pool_;
};

}  // namespace curium::detail::cuda
