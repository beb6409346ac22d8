// Kernels that are written by hand as templates in the `kernels` folder, and instantiated by NVRTC.
#pragma once

#include <string>
#include <string_view>

#include "backend/cuda/kernels/arguments.hpp"
#include "support/message.hpp"

namespace curium::detail::cuda {

inline constexpr const char* kernel_name = "curium_kernel";

/// One instance of a device function that takes one parameter.
struct BuiltinKernel {
  std::string_view header;     ///< under `kernels`, such as "algorithms/scan"
  std::string_view parameter;  ///< its type, such as "ScanPass"
  std::string function;        ///< such as "scan_rows<Sum, f32>"

  /// If its function starts with `wait_for_earlier_kernel`, it may be a dependent launch.
  bool waits_itself = false;
  int shared_bytes = 0;                 ///< of dynamic shared memory, for each block
  int threads = device::block_threads;  ///< a block of any other size has a multiprocessor to itself

  std::string source(std::string_view entry_name = kernel_name) const {
    constexpr std::string_view pattern = R"(#include "backend/cuda/kernels/{}.cuh"
namespace curium::device {{
extern "C" __global__ void __launch_bounds__({}) {}(const __grid_constant__ {} in) {{
  {}(in);
}}
}}
)";
    const std::string bounds = threads == device::block_threads ? "block_threads" : message("{}, 1", threads);
    return message(pattern, header, bounds, entry_name, parameter, function);
  }
};

}  // namespace curium::detail::cuda
