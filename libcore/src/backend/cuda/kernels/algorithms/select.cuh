// The selection kernel. A warp walks each chunk, and a vote gives each set element its place.
#pragma once

#include "backend/cuda/kernels/algorithms/scan_shape.hpp"
#include "backend/cuda/kernels/grid.cuh"

namespace curium::device {

template <class Position>
void select(const SelectPass& pass) {
  constexpr int unroll_factor = 16;  // loads in flight
  const int lane = threadIdx.x % max_group_size;
  const i64 chunk = thread_number() / max_group_size;
  if (chunk * pass.chunk >= pass.size) return;

  const i64 end = minimum((chunk + 1) * pass.chunk, pass.size);
  const i64 last_place = pass.counts[chunk];
  i64 place = chunk == 0 ? 0 : pass.counts[chunk - 1];
  for (i64 at = chunk * pass.chunk + lane; place < last_place; at += unroll_factor * max_group_size) {
    Bit bits[unroll_factor];
#pragma unroll
    for (int i = 0; i < unroll_factor; ++i)
      bits[i] = at + i * max_group_size < end ? pass.mask[at + i * max_group_size] : Bit{};
#pragma unroll
    for (int i = 0; i < unroll_factor; ++i) {
      const u32 votes = __ballot_sync(~0U, widen(bits[i]));
      const i64 mine = place + __popc(votes & ((1U << lane) - 1));
      if (widen(bits[i])) static_cast<Position*>(pass.positions)[mine] = static_cast<Position>(at + i * max_group_size);
      place += __popc(votes);
    }
  }
}

}  // namespace curium::device
