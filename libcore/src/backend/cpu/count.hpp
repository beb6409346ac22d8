#pragma once

#include "backend/algorithms.hpp"
#include "backend/cpu/thread_pool.hpp"

namespace curium::detail::cpu {

void run_count(DType dtype, const CountPass& pass, ThreadPool& pool);

}  // namespace curium::detail::cpu
