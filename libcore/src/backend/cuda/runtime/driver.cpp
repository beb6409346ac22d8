#include "backend/cuda/runtime/driver.hpp"

#include <pthread.h>

#include <atomic>
#include <string>

#include "support/required_library.hpp"

namespace curium::detail::cuda {
namespace {

std::atomic<bool> forked = false;

/// The first fault of a kernel. CUDA recovers from none, short of a new process.
std::atomic<CUresult> fault = CUDA_SUCCESS;

std::atomic<const std::string*> abandoned_because = nullptr;

bool is_fault(CUresult result) {
  switch (result) {
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_CONTAINED:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_TENSOR_MEMORY_LEAK: return true;
    default: return false;
  }
}

std::string describe(CUresult result) {
  const char* name = nullptr;
  const char* text = nullptr;
  driver().cuGetErrorName(result, &name);
  driver().cuGetErrorString(result, &text);
  return message("{} ({})", text != nullptr ? text : "unknown error", name != nullptr ? name : "no name");
}

const Driver* open_driver() {
  constexpr int least_version = 12020;
  constexpr std::string_view cure = "install the NVIDIA driver, version 535 or later";
  const SharedLibrary library = required_library("libcuda.so.1", cure);

  // This comes first, because an older driver lacks some of the functions.
  int version = 0;
  if (library.find<decltype(cuDriverGetVersion)>("cuDriverGetVersion")(&version) == CUDA_ERROR_STUB_LIBRARY)
    fail<DeviceError>("libcuda.so.1 is the toolkit's stub; take its folder off LD_LIBRARY_PATH, and {}", cure);
  if (version < least_version)
    fail<DeviceError>("the NVIDIA driver is for CUDA {}.{}, which is too old; {}", version / 1000, version % 1000 / 10,
                      cure);

  pthread_atfork(nullptr, nullptr, [] { forked = true; });
  return new Driver{library, version};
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

void abandon_gpu(const std::string& reason) { abandoned_because = new std::string(reason); }

void check(CUresult result, std::string_view action) {
  if (const std::string* const reason = abandoned_because) [[unlikely]]
    fail<DistributedError>("{}; the GPU's arrays are lost, and only a new process can use it again", *reason);
  if (fault == CUDA_SUCCESS) {
    if (result == CUDA_SUCCESS) return;
    if (!is_fault(result)) fail<DeviceError>("cannot {}: {}", action, describe(result));
    fault = result;
  }
  fail<DeviceError>(
      "the GPU's context is lost, with every array in it, because a kernel faulted: {}; "
      "only a new process can use the GPU again, and compute-sanitizer can find the line",
      describe(fault));
}

int attribute_of(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  check(driver().cuDeviceGetAttribute(&value, attribute, device), "query the GPU");
  return value;
}

int architecture_of(CUdevice device) {
  return (10 * attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)) +
         attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

}  // namespace curium::detail::cuda
