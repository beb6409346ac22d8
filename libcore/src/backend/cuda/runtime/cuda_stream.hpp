#pragma once

#include <memory>

#include "backend/cuda/runtime/context.hpp"
#include "backend/cuda/runtime/device_pool.hpp"
#include "device/stream.hpp"

namespace curium::detail::cuda {

/// 0 for memory that the driver does not know.
unsigned memory_type_of(const std::byte* address);

/// A CUDA stream, with the memory that work on two streams could not share.
class CudaStream final : public BackendStream {
 public:
  CudaStream(const Context& context, DevicePool& pool);
  ~CudaStream() override;
  CudaStream(const CudaStream&) = delete;
  CudaStream& operator=(const CudaStream&) = delete;

  std::shared_ptr<const BackendEvent> mark(Timing timing) override;
  void follow(const BackendEvent& event) override;
  void follow_device() override;
  void lead(void* other) override;
  std::shared_ptr<const BackendEvent> copy(std::byte* destination, const std::byte* source,
                                           std::int64_t bytes) override;
  void* native_handle() const override { return handle(); }

  CUstream handle() const { return handle_.get(); }

  // These are allocated at first use, which is while the stream is the one in use.

  /// For chunked reductions, as Launcher describes it.
  std::byte* workspace();
  /// `long_copy_bytes` of pinned memory.
  std::byte* staging();

 private:
  const Context& context_;
  DevicePool& pool_;
  Owned<CUstream, &Driver::cuStreamDestroy> handle_;
  std::byte* workspace_ = nullptr;
  std::byte* staging_ = nullptr;
};

}  // namespace curium::detail::cuda
