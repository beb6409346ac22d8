#include "backend/cuda/driver.hpp"

#include <pthread.h>

#include <atomic>

namespace curium::detail::cuda {
namespace {

std::atomic<bool> forked = false;

const Driver* open_driver() {
  const auto library = SharedLibrary::open("libcuda.so.1");
  if (!library) throw DeviceError("the NVIDIA driver (libcuda.so.1) was not found; install version 580 or later");
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
  return new Driver{*library};
}

}  // namespace

bool is_forked_child() { return forked; }

const Driver& driver() {
  if (forked) {
    throw DeviceError(
        "the GPU cannot be used after fork, because the parent process had started CUDA; "
        "fork before the first GPU call, or use the CPU in the child");
  }
  static const Driver* const instance = open_driver();
  return *instance;
}

void check(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) return;
  const char* name = nullptr;
  const char* text = nullptr;
  driver().cuGetErrorName(result, &name);
  driver().cuGetErrorString(result, &text);
  fail<DeviceError>("cannot {}: {} ({})", action, text != nullptr ? text : "unknown error",
                    name != nullptr ? name : "no name");
}

int architecture_of(CUdevice device) {
  int major = 0;
  int minor = 0;
  check(driver().cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device), "query the GPU");
  check(driver().cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device), "query the GPU");
  return 10 * major + minor;
}

}  // namespace curium::detail::cuda
