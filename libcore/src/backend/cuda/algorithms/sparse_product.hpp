#pragma once

#include <array>
#include <memory>

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/sparse_blas.hpp"

namespace curium::detail::cuda {

/// The two passes of a product with a matrix. Each takes a thread for every vector that it writes.
std::array<BuiltinKernel, 2> sparse_product_kernels(DType dtype, DType index_type, std::int64_t vector_width);

std::unique_ptr<SparseBlas> make_sparse_blas(const Context& context, BuiltinKernels& builtins);

}  // namespace curium::detail::cuda
