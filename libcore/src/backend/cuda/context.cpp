#include "backend/cuda/context.hpp"

#include <chrono>

#include "runtime/caller.hpp"

namespace curium::detail::cuda {
namespace {

/// Giving up an interpreter's lock can cost a whole time slice, so short waits keep it.
constexpr std::chrono::milliseconds patience{1};

}  // namespace

Context::Primary::Primary(int index) {
  check(driver().cuDeviceGet(&device, index), "open the GPU");
  check(driver().cuDevicePrimaryCtxRetain(&context, device), "open the GPU");
}

Context::Context(int index) : primary_(index) {
  CUstream stream = nullptr;
  check(bind().cuStreamCreate(&stream, CU_STREAM_DEFAULT), "create a stream");
  stream_.reset(stream);
}

const Driver& Context::bind() const {
  const Driver& functions = driver();
  check(functions.cuCtxSetCurrent(primary_.context), "select the GPU");
  return functions;
}

void Context::wait() const {
  const Driver& functions = bind();
  CUresult state = CUDA_ERROR_NOT_READY;
  if (!caller().may_block) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (state == CUDA_ERROR_NOT_READY && std::chrono::steady_clock::now() < deadline)
      state = functions.cuStreamQuery(stream());
  }
  if (state == CUDA_ERROR_NOT_READY) {
    before_blocking();
    state = functions.cuStreamSynchronize(stream());
  }
  check(state, "finish the GPU's work");
}

}  // namespace curium::detail::cuda
