#include "backend/cuda/compiler/compiler.hpp"
#include "backend/cuda/runtime/driver.hpp"
#include "device/backend.hpp"
#include "device/caller.hpp"

namespace curium::detail {
namespace {

void find_usable_gpus(GpuSurvey& survey) {
  // A driver that starts has a GPU, even if it is too old to use.
  if (const auto library = SharedLibrary::open("libcuda.so.1"))
    survey.present |= library->find<decltype(cuInit)>("cuInit")(0) == CUDA_SUCCESS;

  const cuda::Driver& driver = cuda::driver();
  const CUresult started = driver.cuInit(0);
  if (started == CUDA_ERROR_NO_DEVICE) {
    survey.present = false;  // hidden on purpose, as by CUDA_VISIBLE_DEVICES
    throw DeviceError("the NVIDIA driver sees no GPU");
  }
  cuda::check(started, "start the NVIDIA driver; reinstall it, or restart the machine");

  int count = 0;
  cuda::check(driver.cuDeviceGetCount(&count), "count the GPUs");
  for (int index = 0; index < count; ++index) {
    try {
      CUdevice device = 0;
      cuda::check(driver.cuDeviceGet(&device, index), "query the GPU");
      cuda::check_compiler(cuda::architecture_of(device));
      survey.usable.push_back(index);
    } catch (const Error& error) {
      survey.unusable[index] = error.what();
    }
  }
  if (survey.usable.empty()) throw DeviceError(count > 0 ? survey.unusable[0] : "the NVIDIA driver sees no GPU");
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
