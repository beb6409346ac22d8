#pragma once

#include <memory>

#include "backend/cpu/runtime/thread_pool.hpp"
#include "device/sparse_blas.hpp"

namespace curium::detail::cpu {

std::unique_ptr<SparseBlas> make_sparse_blas(ThreadPool& pool);

}  // namespace curium::detail::cpu
