#pragma once

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {

/// It takes a thread for each value.
inline BuiltinKernel search_kernel(DType dtype, DType position_type) {
  return {"algorithms/search", "SearchPass",
          message("search<{}, {}>", element_type_name(dtype), element_type_name(position_type))};
}

}  // namespace curium::detail::cuda
