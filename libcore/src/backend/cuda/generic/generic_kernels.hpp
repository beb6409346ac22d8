#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "backend/cuda/codegen/builtin_kernel.hpp"
#include "backend/cuda/runtime/modules.hpp"
#include "ir/kernel.hpp"

namespace curium::detail::cuda {

/// The prebuilt kernels, loaded on one GPU. There are none if the library was not built for it.
class GenericKernels {
 public:
  /// Loading a kernel may wait for the GPU's work, so all are loaded now, when there is none.
  GenericKernels(const Context& context, Modules& modules);

  /// Null if there is none that would give the bits of the compiled kernel.
  CUfunction interpreter_for(const Kernel& kernel);
  /// Null unless it is one of `prebuilt_kernels`.
  CUfunction find(const BuiltinKernel& builtin) const;

 private:
  Modules& modules_;
  LoadedModule interpreter_module_;
  LoadedModule algorithms_module_;
  CUfunction interpreter_ = nullptr;
  std::unordered_map<std::string, CUfunction> algorithms_;
  /// Another release of NVRTC brings its own maths library, so the interpreter is then compiled again by that.
  bool has_same_compiler_;
};

}  // namespace curium::detail::cuda
