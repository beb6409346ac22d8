#include "backend/backend.hpp"
#include "backend/cuda/compiler.hpp"
#include "backend/cuda/driver.hpp"
#include "runtime/caller.hpp"

namespace curium::detail {
namespace {

constexpr int least_driver_version = 13000;

void find_usable_gpus(GpuSurvey& survey) {
  const cuda::Driver& driver = cuda::driver();
  const CUresult started = driver.cuInit(0);
  if (started == CUDA_ERROR_NO_DEVICE) {
    survey.present = false;  // hidden on purpose, as by CUDA_VISIBLE_DEVICES
    throw DeviceError("the NVIDIA driver sees no GPU");
  }
  cuda::check(started, "start the NVIDIA driver; reinstall it, or restart the machine");
  survey.present = true;

  int version = 0;
  cuda::check(driver.cuDriverGetVersion(&version), "read the driver's version");
  if (version < least_driver_version) {
    fail<DeviceError>("the NVIDIA driver is for CUDA {}.{}, not 13; install version 580 or later", version / 1000,
                      version % 1000 / 10);
  }

  int count = 0;
  cuda::check(driver.cuDeviceGetCount(&count), "count the GPUs");
  for (; survey.usable < count; ++survey.usable) {
    CUdevice device = 0;
    cuda::check(driver.cuDeviceGet(&device, survey.usable), "query the GPU");
    cuda::check_compiler(cuda::architecture_of(device));
  }
}

}  // namespace

const GpuSurvey& survey_gpus() {
  static const GpuSurvey& survey = *[] {
    before_blocking();
    auto* const found = new GpuSurvey{.present = machine_has_gpu(), .obstacle = {}};
    try {
      find_usable_gpus(*found);
    } catch (const Error& error) {
      found->obstacle = error.what();
    }
    return found;
  }();
  return survey;
}

}  // namespace curium::detail
