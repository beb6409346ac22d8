#pragma once

#include <memory>
#include <span>

#include "backend/cuda/runtime/context.hpp"
#include "backend/cuda/runtime/device_pool.hpp"
#include "device/stream.hpp"
#include "ir/reduction_split.hpp"

namespace curium::detail::cuda {

/// 0 for memory that the driver does not know.
unsigned memory_type_of(const std::byte* address);

/// A CUDA stream, with the memory that work on two streams could not share.
class CudaStream final : public BackendStream, public std::enable_shared_from_this<CudaStream> {
 public:
  /// What chunked reductions need on the device, for arrival counts, which start at 0, and partial results.
  static constexpr std::int64_t arrival_bytes = reduction_blocks * sizeof(std::uint32_t);
  static constexpr std::int64_t workspace_bytes = arrival_bytes + reduction_blocks * max_tile_outputs * max_state_bytes;

  /// The default flag orders it with the legacy default stream, where other libraries' work goes unless they are told
  /// otherwise.
  CudaStream(const Context& context, DevicePool& pool, CUstream_flags flags = CU_STREAM_DEFAULT);
  ~CudaStream() override;
  CudaStream(const CudaStream&) = delete;
  CudaStream& operator=(const CudaStream&) = delete;

  std::shared_ptr<const BackendEvent> record_event(Timing timing) override;
  void wait_event(const BackendEvent& event) override;
  void wait_device() override;
  void make_stream_wait(void* other) override;
  std::shared_ptr<const BackendEvent> copy(std::byte* destination, const std::byte* source,
                                           std::int64_t bytes) override;
  void* native_handle() const override { return handle(); }

  CUstream handle() const { return handle_.get(); }

  // These are allocated at first use, which is while the stream is the one in use.

  /// For chunked reductions.
  std::byte* workspace();
  /// For a program that is too long for the interpreter's parameter.
  std::byte* spill(std::int64_t bytes);
  /// `long_copy_bytes` of pinned memory.
  std::byte* staging();

 private:
  const Context& context_;
  DevicePool& pool_;
  Owned<CUstream, &Driver::cuStreamDestroy> handle_;
  std::byte* workspace_ = nullptr;
  std::span<std::byte> spill_;
  std::byte* staging_ = nullptr;
};

}  // namespace curium::detail::cuda
