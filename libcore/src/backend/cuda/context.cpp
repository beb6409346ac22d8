#include "backend/cuda/context.hpp"

#include "backend/cuda/waiting.hpp"

namespace curium::detail::cuda {

Context::Primary::Primary(int index) {
  check(driver().cuDeviceGet(&device, index), "open the GPU");
  check(driver().cuDevicePrimaryCtxRetain(&context, device), "open the GPU");
}

const Driver& Context::bind() const {
  const Driver& functions = driver();
  check(functions.cuCtxSetCurrent(primary_.context), "select the GPU");
  return functions;
}

void Context::wait() const {
  const Driver& functions = bind();
  wait_for(stream_, functions.cuStreamQuery, functions.cuStreamSynchronize);
}

}  // namespace curium::detail::cuda
