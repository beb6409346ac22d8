#pragma once

#include <memory>

#include "backend/cuda/runtime/context.hpp"
#include "backend/cuda/runtime/device_pool.hpp"
#include "device/stream.hpp"

namespace curium::detail::cuda {

/// 0 for memory that the driver does not know.
unsigned memory_type_of(const std::byte* address);

/// A CUDA stream, with the memory that work on two streams could not share.
class DeviceQueue final : public Queue {
 public:
  DeviceQueue(const Context& context, DevicePool& pool);
  ~DeviceQueue() override;
  DeviceQueue(const DeviceQueue&) = delete;
  DeviceQueue& operator=(const DeviceQueue&) = delete;

  std::shared_ptr<const Marker> mark(Timing timing) override;
  void follow(const Marker& marker) override;
  void follow_device() override;
  void lead(void* stream) override;
  std::shared_ptr<const Marker> copy(std::byte* destination, const std::byte* source, std::int64_t bytes) override;
  void* native_handle() const override { return stream(); }

  CUstream stream() const { return stream_.get(); }

  // These are allocated at first use, which is while the queue is the one in use.

  /// For chunked folds, as Launcher describes it.
  std::byte* workspace();
  /// `long_copy_bytes` of pinned memory.
  std::byte* staging();

 private:
  const Context& context_;
  DevicePool& pool_;
  Owned<CUstream, &Driver::cuStreamDestroy> stream_;
  std::byte* workspace_ = nullptr;
  std::byte* staging_ = nullptr;
};

}  // namespace curium::detail::cuda
