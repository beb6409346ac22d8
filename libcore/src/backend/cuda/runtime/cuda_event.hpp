#pragma once

#include <memory>

#include "backend/cuda/runtime/context.hpp"
#include "backend/cuda/runtime/waiting.hpp"
#include "device/stream.hpp"

namespace curium::detail::cuda {

/// A CUDA event. One that is waited for must be held by a shared_ptr.
class CudaEvent final : public BackendEvent, public std::enable_shared_from_this<CudaEvent> {
 public:
  /// Marks the work so far of one stream.
  CudaEvent(const Context& context, CUstream stream, BackendStream::Timing timing) : context_(context) {
    create(timing);
    move_to_end_of(stream);
  }

  /// Marks that of every stream, other libraries' too. A driver that cannot leaves out their non-blocking streams.
  explicit CudaEvent(const Context& context) : context_(context) {
    create(BackendStream::Timing::Off);
    if (driver().cuCtxRecordEvent == nullptr) {
      move_to_end_of(CU_STREAM_LEGACY);
      return;
    }
    CUcontext bound = nullptr;
    check(driver().cuCtxGetCurrent(&bound), "select the GPU");
    check(driver().cuCtxRecordEvent(bound, handle()), "record an event");
  }

  void move_to_end_of(CUstream stream) { check(driver().cuEventRecord(handle(), stream), "record an event"); }

  CUevent handle() const { return event_.get(); }
  Event shared() const { return {Device::cuda(context_.device()), shared_from_this()}; }

  bool is_reached() const override {
    const CUresult state = context_.bind().cuEventQuery(handle());
    if (state != CUDA_ERROR_NOT_READY) check(state, "finish the GPU's work");
    return state == CUDA_SUCCESS;
  }

  void wait() const override {
    const Driver& functions = context_.bind();
    wait_for(handle(), functions.cuEventQuery, functions.cuEventSynchronize, [&] { return shared(); });
  }

  double seconds_since(const BackendEvent& start) const override {
    float milliseconds = 0;
    check(context_.bind().cuEventElapsedTime(&milliseconds, static_cast<const CudaEvent&>(start).handle(), handle()),
          "time two events");
    return milliseconds / 1e3;
  }

 private:
  void create(BackendStream::Timing timing) {
    const unsigned flags = timing == BackendStream::Timing::On ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING;
    CUevent created = nullptr;
    check(context_.bind().cuEventCreate(&created, flags), "create an event");
    event_.reset(created);
  }

  const Context& context_;
  Owned<CUevent, &Driver::cuEventDestroy> event_;
};

}  // namespace curium::detail::cuda
