#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/cuda/algorithms/carver.hpp"
#include "backend/cuda/algorithms/cub_sort.hpp"
#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/algorithms.hpp"

namespace curium::detail::cuda {

BuiltinKernel to_keys_kernel(const Sort& job);
BuiltinKernel from_keys_kernel(const Sort& job);

/// Sorts long rows with CUB, one after another.
class RadixSorter {
 public:
  RadixSorter(const Context& context, BuiltinKernels& builtins) : context_(context), builtins_(builtins) {}

  std::int64_t scratch_bytes(const Sort& job);
  /// Returns how many passes it took, with CUB's as one for each row.
  int sort(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch);

 private:
  CubSort carve(const Sort& job, Carver& scratch);
  void start(CubSort& sort);

  const Context& context_;
  BuiltinKernels& builtins_;
  bool is_loaded_ = false;  ///< CUB's kernels, which the driver may first have to compile from PTX
};

}  // namespace curium::detail::cuda
