// What every built-in kernel includes.
#pragma once

#include "backend/cuda/kernels/arguments.hpp"
#include "scalar/functions.hpp"
#include "scalar/passes.hpp"

namespace curium::device {

using namespace scalar;

/// This thread's place in a grid of one axis.
inline i64 thread_number() { return i64{blockIdx.x} * block_threads + threadIdx.x; }

}  // namespace curium::device
