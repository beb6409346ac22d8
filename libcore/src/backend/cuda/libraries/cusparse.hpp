#pragma once

#include <memory>

#include "backend/cuda/runtime/context.hpp"
#include "device/sparse_blas.hpp"

namespace curium::detail::cuda {

/// It takes only factors of one column.
std::unique_ptr<SparseBlas> open_cusparse(const Context& context);

}  // namespace curium::detail::cuda
