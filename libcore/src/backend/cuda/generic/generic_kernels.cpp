#include "backend/cuda/generic/generic_kernels.hpp"

#include "backend/cuda/generic/assembler.hpp"
#include "backend/cuda/generic/prebuilt.hpp"

namespace curium::detail::cuda {
namespace {

/// Machine code serves its own major version, from its minor one on.
const PrebuiltImage* image_for(std::string_view module, int architecture) {
  const PrebuiltImage* best = nullptr;
  for (const PrebuiltImage& image : prebuilt_images()) {
    const bool serves = image.architecture / 10 == architecture / 10 && image.architecture <= architecture;
    if (image.module == module && serves && (best == nullptr || image.architecture > best->architecture)) best = &image;
  }
  return best;
}

}  // namespace

GenericKernels::GenericKernels(const Context& context, Modules& modules)
    : modules_(modules), has_same_compiler_(nvrtc_version() == prebuilt_compiler_version()) {
  const int architecture = architecture_of(context.device());
  const PrebuiltImage* const interpreter = image_for("interpreter", architecture);
  if (interpreter == nullptr || !driver().runs_code_of(CUDA_VERSION)) return;
  context.bind();
  interpreter_module_ = load_module(interpreter->cubin);
  interpreter_ = function_in(interpreter_module_, kernel_name);
  algorithms_module_ = load_module(image_for("algorithms", architecture)->cubin);
  for (const BuiltinKernel& builtin : prebuilt_kernels())
    algorithms_[builtin.function] = function_in(algorithms_module_, entry_name_of(builtin));
}

CUfunction GenericKernels::interpreter_for(const Kernel& kernel) {
  if (interpreter_ == nullptr || has_same_compiler_ || !uses_maths_library(kernel)) return interpreter_;
  const std::string key(Modules::interpreter_key);
  CUfunction own = modules_.find(key);
  return own != nullptr ? own : modules_.offer(key, interpreter_source, 0, /*is_small=*/false);
}

CUfunction GenericKernels::find(const BuiltinKernel& builtin) const {
  const auto found = algorithms_.find(builtin.function);
  return found != algorithms_.end() ? found->second : nullptr;
}

}  // namespace curium::detail::cuda
