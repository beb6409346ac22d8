#include "backend/cuda/device_pool.hpp"

#include <limits>

#include "runtime/caller.hpp"

namespace curium::detail::cuda {

DevicePool::DevicePool(const Context& context) : context_(context) {
  CUmemPoolProps properties{};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, context.device()};
  CUmemoryPool pool = nullptr;
  check(context.bind().cuMemPoolCreate(&pool, &properties), "create a memory pool");
  pool_.reset(pool);

  // By default the pool would hand its memory back at every synchronisation.
  cuuint64_t retained = std::numeric_limits<cuuint64_t>::max();
  check(driver().cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &retained), "create a memory pool");
}

std::byte* DevicePool::allocate(std::int64_t bytes) {
  const Driver& functions = context_.bind();
  CUdeviceptr address = 0;
  const auto attempt = [&] {
    return functions.cuMemAllocFromPoolAsync(&address, bytes, pool_.get(), context_.stream());
  };
  CUresult result = attempt();
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    before_blocking();
    check(functions.cuCtxSynchronize(), "finish the GPU's work");
    check(functions.cuMemPoolTrimTo(pool_.get(), 0), "trim the memory pool");
    result = attempt();
  }
  if (result == CUDA_ERROR_OUT_OF_MEMORY) return nullptr;
  check(result, "allocate GPU memory");
  return as_pointer(address);
}

void DevicePool::deallocate(std::byte* data, CUstream stream) noexcept {
  try {
    context_.bind().cuMemFreeAsync(device_address(data), stream);
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): after a fork, a fault or exit, it is gone anyway
  }
}

}  // namespace curium::detail::cuda
