#include "backend/cuda/device_pool.hpp"

#include <limits>

#include "runtime/caller.hpp"

namespace curium::detail::cuda {
namespace {

/// A finalizer may free memory while the user captures a graph on another stream. CUDA abandons the capture for
/// that, unless the thread's capture mode is relaxed, as it is during this object's lifetime.
class RelaxedCapture {
 public:
  RelaxedCapture() { exchange_(&mode_); }
  ~RelaxedCapture() { exchange_(&mode_); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;

 private:
  decltype(Driver::cuThreadExchangeStreamCaptureMode) exchange_ = driver().cuThreadExchangeStreamCaptureMode;
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

}  // namespace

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
    const RelaxedCapture relaxed;
    context_.bind().cuMemFreeAsync(device_address(data), stream);
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): after a fork, a fault or exit, it is gone anyway
  }
}

}  // namespace curium::detail::cuda
