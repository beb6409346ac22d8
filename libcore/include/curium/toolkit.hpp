// What a caller of NVIDIA's own libraries and compilers shares with Curium.
#pragma once

#include <string>

namespace curium {

/// Loads one of the CUDA toolkit's libraries, and returns what to give `dlopen` for the same one. "libcublas.so.13" is
/// that version alone, and "libcublas.so" the one that the toolkit has. All of them come from one toolkit, of CUDA 12
/// or 13, that has NVRTC and that the driver can run: under CUDA_HOME, where the system loader looks, under /usr/local,
/// in the active conda environment, or in pip's wheels. Throws DeviceError, with the cure, if it is missing.
std::string load_toolkit_library(const std::string& soname);

/// Makes a folder of that name for compiled code, beside the cache of kernels, and gives its path without symbolic
/// links. Empty if there is no place for it, or if another user could change what is in it.
std::string cache_folder(const std::string& name);

}  // namespace curium
