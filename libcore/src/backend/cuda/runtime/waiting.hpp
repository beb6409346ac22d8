#pragma once

#include <chrono>

#include "backend/cuda/runtime/driver.hpp"
#include "device/caller.hpp"
#include "device/probe.hpp"

namespace curium::detail::cuda {

/// Waits for a stream or an event. Giving up an interpreter's lock can cost a whole time slice, so a caller that
/// must not block waits briefly before it is told to retry, and is given the Event from `make_event`.
template <class Handle, class MakeEvent>
void wait_for(Handle handle, CUresult (*query)(Handle), CUresult (*synchronize)(Handle), MakeEvent make_event) {
  constexpr std::chrono::milliseconds patience{1};
  const HostProbe probe(HostProbe::Kind::Wait, "wait for the GPU");
  CUresult state = CUDA_ERROR_NOT_READY;
  if (!caller().may_block) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (state == CUDA_ERROR_NOT_READY && std::chrono::steady_clock::now() < deadline) state = query(handle);
    if (state == CUDA_ERROR_NOT_READY) throw Retry(make_event());
  } else {
    state = synchronize(handle);
  }
  check(state, "finish the GPU's work");
}

}  // namespace curium::detail::cuda
