// The counting kernel. A block counts each chunk in shared memory.
#pragma once

#include "backend/cuda/kernels/grid.cuh"

namespace curium::device {

template <class T>
void count(const CountPass& pass) {
  constexpr int unroll_factor = 8;  // loads in flight
  __shared__ u32 counts[CountPass::max_bins];
  for (int bin = threadIdx.x; bin < pass.bins; bin += block_threads) counts[bin] = 0;
  __syncthreads();

  const auto* const source = static_cast<const T*>(pass.source);
  const i64 end = minimum(pass.size, (blockIdx.x + 1) * pass.chunk);
  for (i64 at = blockIdx.x * pass.chunk + threadIdx.x; at < end; at += unroll_factor * block_threads) {
    int bins[unroll_factor];
#pragma unroll
    for (int i = 0; i < unroll_factor; ++i)
      bins[i] = at + i * block_threads < end ? int(source[at + i * block_threads]) : -1;
#pragma unroll
    for (int i = 0; i < unroll_factor; ++i) {
      if (bins[i] >= 0) atomicAdd(&counts[bins[i]], 1U);
    }
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < pass.bins; bin += block_threads)
    pass.counts[blockIdx.x * pass.bins + bin] = counts[bin];
}

}  // namespace curium::device
