#pragma once

#include "backend/cuda/runtime/builtin_kernels.hpp"

namespace curium::detail::cuda {

inline BuiltinKernel delivery_kernel() { return {"algorithms/exchange", "DeliveryPass", "deliver"}; }

/// It takes a block, and a thread for each piece of the moves.
inline BuiltinKernel exchange_kernel() { return {"algorithms/exchange", "ExchangePass", "exchange"}; }

}  // namespace curium::detail::cuda
