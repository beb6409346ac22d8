// CUB's radix sort, which nvcc compiles ahead of time for a few widths of key and position.
#pragma once

#include <cuda.h>

#include <cstddef>
#include <cstdint>

namespace curium::detail::cuda {

struct CubSort {
  int key_bytes;       ///< 4 or 8
  int key_bits;        ///< the low ones, which are all that can differ
  int position_bytes;  ///< 0 or 4; or, beside the wider keys, 8
  std::int64_t length;

  // The sort moves between each buffer and its spare. It leaves `keys` naming the one with the sorted keys,
  // and the sorted positions in `positions`.
  std::byte* keys = nullptr;
  std::byte* spare_keys = nullptr;
  std::byte* positions = nullptr;
  std::byte* spare_positions = nullptr;

  std::byte* workspace = nullptr;
  std::size_t workspace_bytes = 0;
};

/// A cross build lacks it.
extern const bool has_cub_sort;

/// Starts the sort in the current context. With no workspace, it only sets `workspace_bytes`.
/// Returns null, or what went wrong.
const char* start_cub_sort(CubSort& sort, CUstream stream);

}  // namespace curium::detail::cuda
