// Loops that keep several loads on their way.
#pragma once

#include "backend/cuda/kernels/arguments.hpp"

namespace curium::device {

/// Loads packs `Batch` at a time before it gives them to `use`, in order. They start at `position` and then `step`
/// apart, none after `last`. Returns where the next would, when too few are left for a batch.
template <int Batch, class Index, class Load, class Use>
Index for_each_batch(Index position, Index last, Index step, Load load, Use use) {
  if constexpr (Batch > 1) {
#pragma unroll 1
    for (; position + (Batch - 1) * step <= last; position += Batch * step) {
      decltype(load(position)) batch[Batch];
#pragma unroll
      for (int i = 0; i < Batch; ++i) batch[i] = load(position + i * step);
#pragma unroll
      for (int i = 0; i < Batch; ++i) use(batch[i], position + i * step);
    }
  }
  return position;
}

/// As that, and then the rest one by one.
template <int Batch, class Index, Batches How = Batches::Any, class Load, class Use>
void for_each_pack(Index position, Index last, Index step, Load load, Use use) {
  position = for_each_batch<Batch>(position, last, step, load, use);
  if constexpr (How != Batches::Even) {
#pragma unroll 1
    for (; position <= last; position += step) use(load(position), position);
  }
}

}  // namespace curium::device
