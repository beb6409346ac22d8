// Compiles users' CUDA C++. It needs no GPU.
#pragma once

#include <string>
#include <vector>

#include "backend/cuda/compiler/compiler.hpp"
#include "device/parameter.hpp"
#include "device/source.hpp"

namespace curium::detail::cuda {

// These go through the disk cache, and throw CompileError.

Compiled translate(const Source& source, int architecture);

/// The parameters of each of those kernels. It generates no code.
std::vector<std::vector<Parameter>> probe(const Source& source, int architecture,
                                          const std::vector<std::string>& kernels);

struct Instance {
  std::string image;  ///< of the whole source, with the kernel
  std::string symbol;
  std::vector<Parameter> parameters;
};

/// For a kernel that is compiled only if it is named, as a template is.
Instance instantiate(const Source& source, int architecture, const std::string& kernel);

}  // namespace curium::detail::cuda
