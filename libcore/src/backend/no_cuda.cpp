// Stands in for backend/cuda in a build without the CUDA toolkit.

#include "curium/error.hpp"
#include "device/backend.hpp"
#include "device/tracer.hpp"

namespace curium::detail {

const GpuSurvey& survey_gpus() {
  static const GpuSurvey survey{
      .present = machine_has_gpu(),
      .obstacle = "this library was built without CUDA; install the CUDA 13 toolkit and build it again"};
  return survey;
}

std::unique_ptr<Backend> make_cuda_backend(int /*index*/, GuardForks /*guard_forks*/) {
  throw DeviceError(survey_gpus().obstacle);
}

PinnedMemory* pinned_memory() { return nullptr; }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the other definition keeps it
std::unique_ptr<Tracer> start_tracer(std::shared_ptr<TraceSink> /*sink*/) { throw DeviceError(survey_gpus().obstacle); }

std::uint64_t begin_annotation(const std::string& /*label*/) { return 0; }
void end_annotation(std::uint64_t /*annotation*/) {}

}  // namespace curium::detail
