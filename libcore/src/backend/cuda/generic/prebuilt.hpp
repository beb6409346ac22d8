// The kernels that NVRTC compiles when the library is built, so that no small work waits for it later.
// The tool that does so is linked with prebuilt.cpp, and with nothing that needs the rest of the core.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backend/cuda/codegen/builtin_kernel.hpp"
#include "backend/cuda/kernels/generic/bytecode.hpp"
#include "curium/dtype.hpp"

namespace curium::detail::cuda {

/// Without contraction each operation rounds on its own, so fusing changes no result.
inline constexpr std::array generated_options{"--std=c++20", "--fmad=false", "--device-as-default-execution-space",
                                              "--minimal"};

struct PrebuiltImage {
  std::string_view module;  ///< "interpreter" or "algorithms"
  int architecture;
  const char* cubin;
};

/// Defined by the build.
std::span<const PrebuiltImage> prebuilt_images();
/// Of the NVRTC that compiled them, such as "13.0".
std::string_view prebuilt_compiler_version();

inline std::uint16_t code_for(auto what, DType dtype) {
  return device::code_of(static_cast<int>(what), static_cast<int>(dtype));
}

/// The interpreter computes the half types as SFloat.
constexpr DType widened(DType dtype) { return is_half(dtype) ? DType::SFloat : dtype; }

std::string interpreter_source();

inline BuiltinKernel generic_scan_kernel() { return {"generic/algorithms", "AnyScanPass", "scan_any"}; }
inline BuiltinKernel generic_sort_kernel() { return {"generic/algorithms", "AnySortPass", "sort_any"}; }

/// What the module of algorithms has.
std::vector<BuiltinKernel> prebuilt_kernels();
std::string algorithms_source();
/// The name that a kernel has there. It starts with `kernel_name`, by which a profile knows it for Curium's own.
std::string entry_name_of(const BuiltinKernel& builtin);

}  // namespace curium::detail::cuda
