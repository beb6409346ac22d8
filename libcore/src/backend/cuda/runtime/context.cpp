#include "backend/cuda/runtime/context.hpp"

#include <optional>
#include <utility>

#include "backend/cuda/kernels/arguments.hpp"
#include "backend/cuda/runtime/cuda_event.hpp"
#include "device/call_end.hpp"

namespace curium::detail::cuda {
namespace {

/// Before it, a graph has no edges for dependent launches.
constexpr int least_cuda_for_dependent_nodes = 12030;

/// The context that was current when the call began.
thread_local CUcontext displaced = nullptr;

void put_back() noexcept { driver().cuCtxSetCurrent(std::exchange(displaced, nullptr)); }

}  // namespace

Context::Primary::Primary(int index) {
  check(driver().cuDeviceGet(&device, index), "open the GPU");
  check(driver().cuDevicePrimaryCtxRetain(&context, device), "open the GPU");
}

const Driver& Context::bind() const {
  const Driver& functions = driver();
  CUcontext current = nullptr;
  check(functions.cuCtxGetCurrent(&current), "select the GPU");
  if (current == primary_.context) return functions;
  // A finalizer may run between two of a user's own calls, which must not find their context changed.
  if (current != nullptr && displaced == nullptr && run_at_end_of_call(put_back)) displaced = current;
  check(functions.cuCtxSetCurrent(primary_.context), "select the GPU");
  return functions;
}

bool Context::falls_idle_within(std::chrono::microseconds patience) const {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  std::optional<CudaEvent> everything;
  if (streams > 1) everything.emplace(*this);
  while (everything ? !everything->is_reached() : driver().cuStreamQuery(stream_) != CUDA_SUCCESS) {
    if (std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

/// A profile would count a dependent launch's wait as the kernel's own time.
void Context::launch(CUfunction function, std::array<unsigned, 2> grid, std::array<unsigned, 2> block,
                     const void* parameter, bool is_dependent, int shared_bytes) const {
  if (shared_bytes > 0)
    check(driver().cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes),
          "give a kernel its shared memory");
  CUlaunchAttribute early{};
  early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  early.value.programmaticStreamSerializationAllowed = 1;
  const bool starts_early =
      is_dependent && architecture_ >= device::least_dependent_launch_architecture && !is_profiling() &&
      (capture == nullptr ||
       (driver().version >= least_cuda_for_dependent_nodes && capture->follows_only_its_branch()));
  const CUlaunchConfig configuration{.gridDimX = grid[0],
                                     .gridDimY = grid[1],
                                     .gridDimZ = 1,
                                     .blockDimX = block[0],
                                     .blockDimY = block[1],
                                     .blockDimZ = 1,
                                     .sharedMemBytes = static_cast<unsigned>(shared_bytes),
                                     .hStream = stream_,
                                     .attrs = &early,
                                     .numAttrs = starts_early ? 1U : 0U};
  void* first = const_cast<void*>(parameter);
  check(driver().cuLaunchKernelEx(&configuration, function, &first, nullptr), "launch a kernel");
}

void Context::wait_for_stream_of(const Context& other) const {
  const CudaEvent so_far(other, other.stream(), BackendStream::Timing::Off);
  check(bind().cuStreamWaitEvent(stream_, so_far.handle(), 0), "order two GPUs' work");
}

void Context::wait() const {
  const Driver& functions = bind();
  wait_for(stream_, functions.cuStreamQuery, functions.cuStreamSynchronize,
           [&] { return std::make_shared<CudaEvent>(*this, stream_, BackendStream::Timing::Off)->shared(); });
}

}  // namespace curium::detail::cuda
