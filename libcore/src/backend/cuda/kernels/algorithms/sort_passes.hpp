// The parameters of the sorting kernels, as the host writes them and the device reads them.
#pragma once

#include "backend/cuda/kernels/arguments.hpp"

namespace curium::device {

/// One pass of a merge sort over rows. A block takes a tile: several short rows, or a piece of a longer one.
struct MergePass {
  const void* source;
  const scalar::i32* source_positions;
  void* elements;  ///< null in the last pass of a sort that gives positions
  scalar::i32* positions;
  i64 rows;
  int length;
  int run;  ///< the length of the sorted runs in `source`

  /// These take the number of elements that a thread holds.
  int tiles_per_row(int items) const { return (length - 1) / (block_threads * items) + 1; }
  int threads_per_row(int items) const { return tiles_per_row(items) > 1 ? block_threads : (length - 1) / items + 1; }
  int rows_per_tile(int items) const { return block_threads / threads_per_row(items); }
};

/// Turns a row's elements into keys for a radix sort, or back.
struct KeyPass {
  const void* source;
  void* results;
  void* positions;  ///< for 0, 1, 2, ...
  i64 length;
};

}  // namespace curium::device
