#pragma once

#include "backend/cpu/runtime/thread_pool.hpp"
#include "device/algorithms.hpp"

namespace curium::detail::cpu {

void run_count(DType dtype, const CountPass& pass, ThreadPool& pool);

}  // namespace curium::detail::cpu
