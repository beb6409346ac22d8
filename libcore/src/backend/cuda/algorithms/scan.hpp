#pragma once

#include <cstdint>

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/algorithms.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {

BuiltinKernel scan_kernel(Reducer reducer, DType dtype, bool along_rows);
BuiltinKernel single_pass_scan_kernel(Reducer reducer, DType dtype);
inline BuiltinKernel select_kernel(DType position_type) {
  return {"algorithms/select", "SelectPass", message("select<{}>", element_type_name(position_type))};
}

std::int64_t scan_chunk_length(const Lines& lines);
void run_scan(Reducer reducer, DType dtype, const ScanPass& pass, BuiltinKernels& builtins);

/// As Algorithms::tile_state_bytes. They must be zeros when the scan starts.
std::int64_t scan_tile_state_bytes(DType dtype, const Lines& lines);
void run_single_pass_scan(Reducer reducer, DType dtype, const ScanPass& pass, BuiltinKernels& builtins);

void run_select(DType position_type, const SelectPass& pass, BuiltinKernels& builtins);

}  // namespace curium::detail::cuda
