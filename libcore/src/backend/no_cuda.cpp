// Stands in for backend/cuda in a build without the CUDA toolkit.

#include "backend/backend.hpp"
#include "curium/error.hpp"

namespace curium::detail {

const GpuSurvey& survey_gpus() {
  static const GpuSurvey survey{
      .present = machine_has_gpu(),
      .obstacle = "this library was built without CUDA; install the CUDA 13 toolkit and build it again"};
  return survey;
}

std::unique_ptr<Backend> make_cuda_backend(int /*index*/) { throw DeviceError(survey_gpus().obstacle); }

PinnedMemory* pinned_memory() { return nullptr; }

}  // namespace curium::detail
