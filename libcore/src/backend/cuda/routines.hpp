// Kernels that are written by hand as templates in the `device` folder, and instantiated by NVRTC.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "backend/cuda/context.hpp"

namespace curium::detail::cuda {

/// One instance of a device function that takes one parameter.
struct Routine {
  std::string_view header;     ///< such as "scan"
  std::string_view parameter;  ///< its type, such as "ScanPass"
  std::string function;        ///< such as "scan_rows<Sum, f32>"

  std::string source() const;
};

/// Starts routines, compiling each the first time that it is seen.
class Routines {
 public:
  explicit Routines(const Context& context) : context_(context), architecture_(architecture_of(context.device())) {}

  /// Runs enough blocks of `block_threads` for `threads`. `argument` points to the routine's parameter.
  void launch(const Routine& routine, std::int64_t threads, const void* argument);

 private:
  struct Loaded {
    Owned<CUmodule, &Driver::cuModuleUnload> module;
    CUfunction function;
  };

  CUfunction function_for(const Routine& routine);

  const Context& context_;
  int architecture_;
  std::unordered_map<std::string, Loaded> loaded_;
};

}  // namespace curium::detail::cuda
