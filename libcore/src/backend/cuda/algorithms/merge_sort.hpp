// Sorts all the rows at once, however short. They must be shorter than 2^30.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/algorithms.hpp"

namespace curium::detail::cuda {

/// `step` is "sort_tiles" or "merge_tiles".
BuiltinKernel merge_kernel(std::string_view step, const Sort& job);

std::int64_t merge_scratch_bytes(const Sort& job);
/// Returns how many passes the compiled kernels take.
int merge_sort(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch,
               BuiltinKernels& builtins);

}  // namespace curium::detail::cuda
