#pragma once

#include <cstdint>

#include "backend/cpu/runtime/thread_pool.hpp"
#include "device/algorithms.hpp"

namespace curium::detail::cpu {

std::int64_t scan_chunk_length(const Lines& lines);
void run_scan(Reducer reducer, DType dtype, const ScanPass& pass, ThreadPool& pool);
void run_select(DType position_type, const SelectPass& pass, ThreadPool& pool);

}  // namespace curium::detail::cpu
