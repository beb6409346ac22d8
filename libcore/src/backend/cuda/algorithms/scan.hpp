#pragma once

#include <cstdint>

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/algorithms.hpp"

namespace curium::detail::cuda {

Routine scan_routine(Reducer reducer, DType dtype, bool along_rows);
Routine linked_scan_routine(Reducer reducer, DType dtype);
Routine select_routine(DType position_type);

std::int64_t scan_chunk_length(const Lines& lines);
void run_scan(Reducer reducer, DType dtype, const ScanPass& pass, Routines& routines);

/// As Algorithms::link_bytes. They must be zeros when the scan starts.
std::int64_t scan_link_bytes(DType dtype, const Lines& lines);
void run_linked_scan(Reducer reducer, DType dtype, const ScanPass& pass, Routines& routines);

void run_select(DType position_type, const SelectPass& pass, Routines& routines);

}  // namespace curium::detail::cuda
