// The selection kernel. A warp walks each chunk, and a vote gives each set element its place.
#pragma once

#include "backend/cuda/kernels/grid.cuh"
#include "backend/cuda/kernels/scan_shape.hpp"

namespace curium::device {

template <class Position>
void select(const SelectPass& pass) {
  constexpr int batch = 16;  // loads in flight
  const int lane = threadIdx.x % widest_team;
  const i64 chunk = thread_number() / widest_team;
  if (chunk * pass.chunk >= pass.size) return;

  const i64 end = minimum((chunk + 1) * pass.chunk, pass.size);
  const i64 last_place = pass.counts[chunk];
  i64 place = chunk == 0 ? 0 : pass.counts[chunk - 1];
  for (i64 at = chunk * pass.chunk + lane; place < last_place; at += batch * widest_team) {
    Bit bits[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) bits[i] = at + i * widest_team < end ? pass.mask[at + i * widest_team] : Bit{};
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const u32 votes = __ballot_sync(~0U, widen(bits[i]));
      const i64 mine = place + __popc(votes & ((1U << lane) - 1));
      if (widen(bits[i])) static_cast<Position*>(pass.positions)[mine] = static_cast<Position>(at + i * widest_team);
      place += __popc(votes);
    }
  }
}

}  // namespace curium::device
