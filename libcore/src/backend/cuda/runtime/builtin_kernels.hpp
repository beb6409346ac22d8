// Kernels that are written by hand as templates in the `kernels` folder, and instantiated by NVRTC.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "backend/cuda/runtime/context.hpp"
#include "backend/cuda/runtime/modules.hpp"

namespace curium::detail::cuda {

/// One instance of a device function that takes one parameter.
struct BuiltinKernel {
  std::string_view header;     ///< such as "scan"
  std::string_view parameter;  ///< its type, such as "ScanPass"
  std::string function;        ///< such as "scan_rows<Sum, f32>"

  std::string source() const;
};

/// Starts built-in kernels, compiling each the first time that it is seen.
class BuiltinKernels {
 public:
  explicit BuiltinKernels(const Context& context) : context_(context) {}

  /// Runs enough blocks of `block_threads` for `threads`. `argument` points to the built-in kernel's parameter.
  void launch(const BuiltinKernel& builtin, std::int64_t threads, const void* argument);

 private:
  const Context& context_;
  Modules modules_{context_};
};

}  // namespace curium::detail::cuda
