#pragma once

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {

/// It takes a block for each chunk.
inline BuiltinKernel count_kernel(DType dtype) {
  return {"algorithms/count", "CountPass", message("count<{}>", element_type_name(dtype))};
}

}  // namespace curium::detail::cuda
