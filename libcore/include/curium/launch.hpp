#pragma once

#include <cstdint>

#include "curium/dims.hpp"

namespace curium {

/// The threads of a launch. A grid and a block have up to three lengths, x first.
struct LaunchOptions {
  /// In blocks. If it is empty, there is a thread for each element of the largest array: in a row, or with a
  /// block of two or three lengths, over as many axes, x along the last.
  Dims grid = {};
  /// In threads. If it is empty, CUDA takes the size that occupies the GPU best. In OpenCL the grid then counts
  /// work-items, which the runtime groups.
  Dims block = {};
  /// The bytes of CUDA's `extern __shared__` memory in each block.
  std::int64_t shared_memory = 0;
};

}  // namespace curium
