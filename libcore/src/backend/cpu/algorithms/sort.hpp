#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/cpu/runtime/thread_pool.hpp"
#include "device/algorithms.hpp"

namespace curium::detail::cpu {

std::int64_t sort_scratch_bytes(const Sort& job, const ThreadPool& pool);
void run_sort(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch, ThreadPool& pool);
void run_search(DType dtype, DType position_type, const SearchPass& pass, ThreadPool& pool);

}  // namespace curium::detail::cpu
