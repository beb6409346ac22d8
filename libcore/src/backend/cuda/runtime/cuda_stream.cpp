#include "backend/cuda/runtime/cuda_stream.hpp"

#include "backend/cuda/runtime/cuda_event.hpp"
#include "curium/error.hpp"
#include "device/backend.hpp"
#include "support/message.hpp"

namespace curium::detail::cuda {

unsigned memory_type_of(const std::byte* address) {
  CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  unsigned type = 0;
  void* answer = &type;
  check(driver().cuPointerGetAttributes(1, &attribute, &answer, device_address(address)), "look up an address");
  return type;
}

CudaStream::CudaStream(const Context& context, DevicePool& pool, CUstream_flags flags)
    : context_(context), pool_(pool) {
  CUstream stream = nullptr;
  check(context.bind().cuStreamCreate(&stream, flags), "create a stream");
  handle_.reset(stream);
}

CudaStream::~CudaStream() {
  if (workspace_ != nullptr) pool_.deallocate(workspace_, handle());
  if (!spill_.empty()) pool_.deallocate(spill_.data(), handle());
  try {
    if (staging_ != nullptr) pinned_memory()->deallocate(staging_, long_copy_bytes, {record_event(Timing::Off)});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): after a fork, a fault or exit, it is gone anyway
  }
}

std::shared_ptr<const BackendEvent> CudaStream::record_event(Timing timing) {
  return std::make_shared<CudaEvent>(context_, handle(), timing);
}

void CudaStream::wait_event(const BackendEvent& event) {
  const auto* const on_gpu = dynamic_cast<const CudaEvent*>(&event);
  if (on_gpu == nullptr) return;  // the CPU's is always reached
  check(context_.bind().cuStreamWaitEvent(handle(), on_gpu->handle(), 0), "order two streams");
}

void CudaStream::wait_device() {
  if (driver().cuCtxRecordEvent != nullptr) return wait_event(CudaEvent(context_));
  // An older driver can order work after a stream that it is not given only by waiting.
  check(context_.bind().cuCtxSynchronize(), "finish the GPU's work");
}

void CudaStream::make_stream_wait(void* other) {
  const CudaEvent event(context_, handle(), Timing::Off);
  check(driver().cuStreamWaitEvent(static_cast<CUstream>(other), event.handle(), 0), "order two streams");
}

std::shared_ptr<const BackendEvent> CudaStream::copy(std::byte* destination, const std::byte* source,
                                                     std::int64_t bytes) {
  const auto end = std::make_shared<CudaEvent>(context_, handle(), Timing::Off);
  const Driver& functions = context_.bind();
  check(functions.cuMemcpyAsync(device_address(destination), device_address(source), bytes, handle()),
        "copy between the host and the GPU");
  end->move_to_end_of(handle());
  return end;
}

std::byte* CudaStream::workspace() {
  if (workspace_ != nullptr) return workspace_;
  workspace_ = pool_.allocate(workspace_bytes);
  if (workspace_ == nullptr)
    fail<OutOfMemoryError>("cannot reduce on the GPU: it has no {} bytes free", workspace_bytes);
  check(driver().cuMemsetD8Async(device_address(workspace_), 0, arrival_bytes, handle()), "clear GPU memory");
  return workspace_;
}

std::byte* CudaStream::spill(std::int64_t bytes) {
  if (bytes <= std::ssize(spill_)) return spill_.data();
  std::byte* const larger = pool_.allocate(2 * bytes);
  if (larger == nullptr) fail<OutOfMemoryError>("cannot run a kernel on the GPU: it has no {} bytes free", 2 * bytes);
  if (!spill_.empty()) pool_.deallocate(spill_.data(), handle());
  spill_ = {larger, static_cast<std::size_t>(2 * bytes)};
  return larger;
}

std::byte* CudaStream::staging() {
  if (staging_ == nullptr) staging_ = pinned_memory()->allocate(long_copy_bytes);
  if (staging_ == nullptr)
    fail<OutOfMemoryError>("cannot copy from the GPU: the host cannot pin {} bytes", long_copy_bytes);
  return staging_;
}

}  // namespace curium::detail::cuda
