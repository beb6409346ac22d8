// NVRTC. It needs no GPU.
#pragma once

#include <string>

namespace curium::detail::cuda {

/// Throws DeviceError, with the cure, unless NVRTC is there and compiles for `architecture`, such as 90.
void check_compiler(int architecture);

/// The cubin of generated source, from the disk cache if it is there. Throws CompileError.
std::string compile(const std::string& source, int architecture);

}  // namespace curium::detail::cuda
