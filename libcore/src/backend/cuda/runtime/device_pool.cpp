#include "backend/cuda/runtime/device_pool.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "device/caller.hpp"
#include "support/integers.hpp"

namespace curium::detail::cuda {
namespace {

/// Less than this is not worth giving back.
constexpr std::int64_t least_trimmed_bytes = std::int64_t{64} << 20;

/// What the driver takes for a buffer.
std::int64_t driver_bytes(std::int64_t bytes) { return round_up(bytes, 512); }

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

DevicePool::DevicePool(const Context& context, std::int64_t limit) : context_(context) {
  // Without a pool of the driver's, buffers of every size are kept here.
  const bool is_pooled = has_memory_pools(context);
  allocator_ = is_pooled ? make_stream_ordered_allocator(context, limit) : make_plain_allocator(context);
  max_idle_bytes_ = is_pooled ? std::min(std::int64_t{128} << 20, limit / 8) : limit / 8;
  max_recycled_bytes_ = is_pooled ? most_small_bytes : max_idle_bytes_;

  CUevent event = nullptr;
  check(context.bind().cuEventCreate(&event, CU_EVENT_DISABLE_TIMING), "create an event");
  last_free_.reset(event);
}

std::byte* DevicePool::allocate(std::int64_t bytes) {
  if (const auto idle = idle_.find(bytes);
      idle != idle_.end() && !idle->second.empty() && context_.stream() == recycling_stream_) {
    std::byte* const data = idle->second.back();
    idle->second.pop_back();
    idle_bytes_ -= driver_bytes(bytes);
    return data;
  }

  idle_timer_.touch();
  const std::int64_t padded = round_up(bytes, 16);  // a kernel may read the whole aligned 16 bytes around an element
  if (std::byte* const data = allocator_->allocate(padded)) return data;
  release();
  return allocator_->allocate(padded);
}

void DevicePool::release() {
  before_blocking();
  free_idle_buffers();
  check(context_.bind().cuCtxSynchronize(), "finish the GPU's work");
  allocator_->trim();
}

void DevicePool::deallocate(std::byte* data, CUstream stream) noexcept {
  try {
    const RelaxedCapture relaxed;
    allocator_->deallocate(data, stream);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): after a fork, a fault or exit, it is gone anyway
  }
}

/// The driver gives back only what the host has seen to be free, so an event follows the frees.
void DevicePool::note_freed(std::int64_t bytes, CUstream stream) noexcept {
  freed_bytes_ += bytes;
  if (freed_bytes_ < least_trimmed_bytes) return;
  freed_bytes_ = 0;
  try {
    if (context_.bind().cuEventRecord(last_free_.get(), stream) == CUDA_SUCCESS) idle_timer_.arm();
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): likewise
  }
}

bool DevicePool::trim_if_done() noexcept {
  try {
    const RelaxedCapture relaxed;
    if (context_.bind().cuEventQuery(last_free_.get()) == CUDA_ERROR_NOT_READY) return false;
    check(driver().cuEventSynchronize(last_free_.get()), "finish the GPU's work");
    allocator_->trim();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next call that uses the GPU reports it
  }
  return true;
}

void DevicePool::recycle(std::byte* data, std::int64_t bytes, CUstream stream) noexcept {
  if (bytes > max_recycled_bytes_ || stream != recycling_stream_) {
    deallocate(data, stream);
    return note_freed(bytes, stream);
  }
  if (idle_bytes_ + bytes > max_idle_bytes_) free_idle_buffers();  // they may be of sizes that are no longer asked for
  try {
    idle_[bytes].push_back(data);
    idle_bytes_ += driver_bytes(bytes);
  } catch (const std::bad_alloc&) {
    deallocate(data, stream);
  }
}

void DevicePool::free_idle_buffers() noexcept {
  for (const auto& [bytes, buffers] : idle_) {
    for (std::byte* const data : buffers) deallocate(data, recycling_stream_);
  }
  idle_.clear();
  note_freed(std::exchange(idle_bytes_, 0), recycling_stream_);
}

}  // namespace curium::detail::cuda
