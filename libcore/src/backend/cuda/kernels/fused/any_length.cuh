// Reductions whose split is given at launch, so that one kernel serves every length. They merge in the order of
// reduce_rows.cuh and reduce_columns.cuh: where those load a vector, a thread here takes a run of single points.
#pragma once

#include "backend/cuda/kernels/fused/merging.cuh"

namespace curium::device {

/// One thread's share: `run` points from `first`, which is a power of two, and so on at every `step`.
template <int Unroll, class Reducer, class Index, class Load>
auto reduce_share(const Reducer& reducer, Index first, Index end, int run, Index step, Load load) {
  const int run_bits = __ffs(run) - 1;
  const auto position = [&](Index number) { return first + (number >> run_bits) * step + (number & (run - 1)); };
  auto state = reducer.identity();
#pragma unroll 1
  for (Index number = 0; position(number) < end; number += Unroll) {
    decltype(load(first)) loaded[Unroll];
#pragma unroll
    for (int i = 0; i < Unroll; ++i) loaded[i] = load(minimum<Index>(position(number + i), end - 1));
#pragma unroll
    for (int i = 0; i < Unroll; ++i) {
      const Index at = position(number + i);
      if (at < end) state = reducer.merge(state, reducer.lift(widen(loaded[i]), at));
    }
  }
  return state;
}

/// An inner reduction, by a thread that stands in for the one, two or four that would share it.
template <int Unroll, class Reducer, class Load>
auto reduce_in_thread(const Reducer& reducer, const InnerExtent& extent, Load load) {
  auto even = reducer.identity();
  auto odd = even;
#pragma unroll 1
  for (int thread = 0; thread < extent.threads; ++thread) {
    const auto share = reduce_share<Unroll, Reducer, int>(reducer, thread * extent.run, extent.length, extent.run,
                                                          extent.threads * extent.run, load);
    const auto earlier = thread % 2 == 0 ? even : odd;
    const auto merged = thread < 2 ? share : reducer.merge(earlier, share);
    even = thread % 2 == 0 ? merged : even;
    odd = thread % 2 == 0 ? odd : merged;
  }
  return extent.threads == 1 ? even : reducer.merge(even, odd);
}

/// An inner reduction, by the threads of a row, which differ in threadIdx.x. The whole block must call it.
template <int Unroll, class Reducer, class Load>
auto reduce_in_row(const Reducer& reducer, const InnerExtent& extent, Load load) {
  return merge_row(reduce_share<Unroll, Reducer, int>(reducer, threadIdx.x * extent.run, extent.length, extent.run,
                                                      blockDim.x * extent.run, load),
                   reducer);
}

// These two take `load(output, position)` and `write(output, state)`.

template <int Unroll, class Index, class Reducer, class Load, class Write>
void reduce_any_rows(const Reducer& reducer, const Extent& extent, Load load, Write write) {
  const Index row = static_cast<Index>(blockIdx.x) * blockDim.y + threadIdx.y;
  const bool has_row = row < static_cast<Index>(extent.kept);
  const ReductionChunk<Index> chunk(extent);
  const auto run = static_cast<int>(extent.run);
  auto total =
      merge_row(reduce_share<Unroll, Reducer, Index>(reducer, chunk.begin + threadIdx.x * run, has_row ? chunk.end : 0,
                                                     run, blockDim.x * run, [&](Index at) { return load(row, at); }),
                reducer);
  if (gridDim.y > 1 && !merge_chunks(total, {.length = 1}, extent, reducer)) return;
  if (has_row && threadIdx.x == 0) write(row, total);
}

template <int Unroll, int SlotsPerThread, class Index, class Reducer, class Load, class Write>
void reduce_any_columns(const Reducer& reducer, const Extent& extent, Load load, Write write) {
  using State = typename Reducer::State;
  __shared__ Words<State> slots[block_threads * SlotsPerThread];
  const auto width = static_cast<int>(extent.width.length);
  const auto shares = static_cast<int>(extent.threads_per_output);
  const Index first_column = static_cast<Index>(blockIdx.x) * width;
  const int outputs = minimum<Index>(width, extent.kept - first_column);
  const ReductionChunk<Index> chunk(extent);
#pragma unroll 1
  for (int slot = threadIdx.x; slot < shares * width; slot += block_threads) {
    const int share = quotient(slot, extent.width);
    const int column = slot - share * width;
    slots[slot] = Words<State>::of(
        reduce_share<Unroll, Reducer, Index>(reducer, chunk.begin + share, column < outputs ? chunk.end : 0, 1, shares,
                                             [&](Index row) { return load(first_column + column, row); }));
  }
  merge_slots(slots, shares, width, reducer);
  // With chunks, a thread has one output at most.
  State total = slots[minimum<int>(threadIdx.x, outputs - 1)].state();
  if (gridDim.y > 1 && !merge_chunks(total, extent.width, extent, reducer)) return;
#pragma unroll 1
  for (int i = threadIdx.x; i < outputs; i += block_threads)
    write(first_column + i, gridDim.y > 1 ? total : slots[i].state());
}

}  // namespace curium::device
