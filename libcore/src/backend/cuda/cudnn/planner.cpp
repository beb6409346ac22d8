#include "backend/cuda/cudnn/planner.hpp"

#include "backend/cuda/cudnn/graphs.hpp"
#include "support/toolkit.hpp"

namespace curium::detail::cuda {

namespace {

class GraphPlanner final : public CudnnPlanner {
 public:
  explicit GraphPlanner(std::shared_ptr<const Cudnn> cudnn) : cudnn_(std::move(cudnn)) {}

  Networks::Plan plan(const Convolution& job) override { return plan_convolution(cudnn_, job); }
  Networks::Plan plan(const Attention& job) override { return plan_attention(cudnn_, job); }

 private:
  std::shared_ptr<const Cudnn> cudnn_;
};

/// NVIDIA's packages install it apart from the toolkit, where the system loader looks.
std::optional<SharedLibrary> find_cudnn() {
  constexpr const char* soname = "libcudnn.so.9";
  try {
    return open_toolkit_library(soname);
  } catch (const DeviceError&) {
    return SharedLibrary::open(soname);
  }
}

/// Its builds for CUDA 12 and 13 have one soname.
bool suits_driver(const SharedLibrary& cudnn) {
  return driver().runs_code_of(static_cast<int>(cudnn.find<std::size_t()>("cudnnGetCudartVersion")()));
}

}  // namespace

std::unique_ptr<CudnnPlanner> open_cudnn(const Context& context) {
  std::optional<SharedLibrary> library = find_cudnn();
  if (!library || !suits_driver(*library)) return nullptr;
  return std::make_unique<GraphPlanner>(std::make_shared<Cudnn>(context, std::move(*library)));
}

}  // namespace curium::detail::cuda
