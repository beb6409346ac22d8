#include "backend/cuda/device_pool.hpp"

#include <limits>
#include <new>

#include "runtime/caller.hpp"
#include "support/integers.hpp"

namespace curium::detail::cuda {
namespace {

constexpr std::int64_t max_recycled_bytes = std::int64_t{16} << 10;
constexpr std::int64_t max_idle_bytes = std::int64_t{128} << 20;

/// What the driver takes for a block.
std::int64_t footprint_of(std::int64_t bytes) { return round_up(bytes, 512); }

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
  if (const auto idle = idle_.find(bytes);
      idle != idle_.end() && !idle->second.empty() && context_.stream() == recycling_stream_) {
    std::byte* const data = idle->second.back();
    idle->second.pop_back();
    idle_bytes_ -= footprint_of(bytes);
    return data;
  }

  const Driver& functions = context_.bind();
  CUdeviceptr address = 0;
  // A kernel may read the whole aligned 16 bytes around an element.
  const auto attempt = [&] {
    return functions.cuMemAllocFromPoolAsync(&address, round_up(bytes, 16), pool_.get(), context_.stream());
  };
  CUresult result = attempt();
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    before_blocking();
    free_idle_blocks();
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

void DevicePool::recycle(std::byte* data, std::int64_t bytes, CUstream stream) noexcept {
  if (bytes > max_recycled_bytes || stream != recycling_stream_) return deallocate(data, stream);
  if (idle_bytes_ >= max_idle_bytes) free_idle_blocks();  // they may be of sizes that are no longer asked for
  try {
    idle_[bytes].push_back(data);
    idle_bytes_ += footprint_of(bytes);
  } catch (const std::bad_alloc&) {
    deallocate(data, stream);
  }
}

void DevicePool::free_idle_blocks() noexcept {
  for (const auto& [bytes, blocks] : idle_) {
    for (std::byte* const data : blocks) deallocate(data, recycling_stream_);
  }
  idle_.clear();
  idle_bytes_ = 0;
}

}  // namespace curium::detail::cuda
