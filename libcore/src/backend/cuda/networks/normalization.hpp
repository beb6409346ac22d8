#pragma once

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/networks.hpp"

namespace curium::detail::cuda {

/// It depends on the width alone, so a row has the same bits in any batch.
struct NormalizationKernel {
  BuiltinKernel builtin;
  std::int64_t threads_per_row;
};

/// If a row is whole vectors of 16 bytes, and fits a block's registers.
std::optional<NormalizationKernel> normalization_kernel(const RowNormalization& job);

Networks::Plan plan_row_normalization(const RowNormalization& job, BuiltinKernels& builtins);

}  // namespace curium::detail::cuda
