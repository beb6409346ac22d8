#pragma once

#include <cstdint>

#include "backend/cuda/codegen/builtin_kernel.hpp"
#include "backend/cuda/generic/generic_kernels.hpp"
#include "backend/cuda/runtime/modules.hpp"

namespace curium::detail::cuda {

/// Starts built-in kernels.
class BuiltinKernels {
 public:
  BuiltinKernels(const Context& context, Modules& modules, const GenericKernels& generic)
      : context_(context), modules_(modules), generic_(generic) {}

  /// Runs enough blocks for `threads`. `argument` points to the built-in kernel's parameter.
  /// It waits for the compiler, unless the kernel is prebuilt.
  void launch(const BuiltinKernel& builtin, std::int64_t threads, const void* argument);

  /// Whether a prebuilt kernel should do the work on so many elements, because `builtin` is not ready.
  bool needs_generic(const BuiltinKernel& builtin, std::int64_t size);

 private:
  const Context& context_;
  Modules& modules_;
  const GenericKernels& generic_;
};

}  // namespace curium::detail::cuda
