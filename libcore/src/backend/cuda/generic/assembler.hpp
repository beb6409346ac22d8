// Turns a kernel into a program for kernels/generic/interpreter.cuh.
#pragma once

#include <optional>
#include <vector>

#include "backend/cuda/kernels/generic/bytecode.hpp"
#include "ir/kernel.hpp"

namespace curium::detail::cuda {

struct Assembled {
  device::Bytecode head;
  std::vector<device::Instruction> code;
  /// The interpreter is launched once with each as `head.own`. There are several where reductions are siblings.
  std::vector<device::Subprogram> passes;
};

/// Nothing, for a user's snippet, and for a kernel with more axes or live values than the interpreter has room for.
std::optional<Assembled> assemble(const Kernel& kernel);

/// Whether any step calls CUDA's maths library, whose last bits may change from one release to the next.
bool uses_maths_library(const Kernel& kernel);

}  // namespace curium::detail::cuda
