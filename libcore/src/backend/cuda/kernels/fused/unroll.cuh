// Loops that keep several loads in flight.
#pragma once

#include "backend/cuda/kernels/arguments.hpp"

namespace curium::device {

/// Loads vectors `Unroll` at a time before it gives them to `use`, in order. They start at `position` and then `step`
/// apart, none after `last`. Returns where the next would, when too few are left for an unrolled iteration.
template <int Unroll, class Index, class Load, class Use>
Index for_each_unrolled(Index position, Index last, Index step, Load load, Use use) {
  if constexpr (Unroll > 1) {
#pragma unroll 1
    for (; position + (Unroll - 1) * step <= last; position += Unroll * step) {
      decltype(load(position)) loaded[Unroll];
#pragma unroll
      for (int i = 0; i < Unroll; ++i) loaded[i] = load(position + i * step);
#pragma unroll
      for (int i = 0; i < Unroll; ++i) use(loaded[i], position + i * step);
    }
  }
  return position;
}

/// The unrolled loop, and then its remainder loop.
template <int Unroll, class Index, UnrollFit How = UnrollFit::Any, class Load, class Use>
void for_each_vector(Index position, Index last, Index step, Load load, Use use) {
  position = for_each_unrolled<Unroll>(position, last, step, load, use);
  if constexpr (How != UnrollFit::Even) {
#pragma unroll 1
    for (; position <= last; position += step) use(load(position), position);
  }
}

}  // namespace curium::device
