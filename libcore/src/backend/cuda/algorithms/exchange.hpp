#pragma once

#include "backend/cuda/runtime/builtin_kernels.hpp"

namespace curium::detail::cuda {

inline BuiltinKernel delivery_kernel() { return {"exchange", "DeliveryPass", "deliver"}; }

/// It takes a block, and a thread for each piece of the moves.
inline BuiltinKernel exchange_kernel() { return {"exchange", "ExchangePass", "exchange"}; }

}  // namespace curium::detail::cuda
