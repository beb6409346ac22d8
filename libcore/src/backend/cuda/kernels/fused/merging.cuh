// How the threads of a block, and then the blocks, merge their states. The order is fixed by the launch's sizes.
// A reducer is passed as an object too, since the interpreter's is chosen at run time.
#pragma once

#include "backend/cuda/kernels/fused/access.cuh"
#include "scalar/reducers.hpp"

namespace curium::device {

/// A state as words, which is what shuffles and uncached loads move.
template <class State>
struct alignas(unit_of((sizeof(State) + 3) / 4 * 4)) Words {
  static constexpr int count = (sizeof(State) + 3) / 4;
  u32 word[count];

  static Words of(State state) {
    Words words{};
    memcpy(&words, &state, sizeof state);
    return words;
  }

  template <class Read>
  static State read(Read read_word) {
    Words words;
#pragma unroll
    for (int i = 0; i < count; ++i) words.word[i] = read_word(i);
    return words.state();
  }

  State state() const {
    State state;
    memcpy(&state, this, sizeof state);
    return state;
  }

  /// From memory that another block has written.
  State uncached_state() const {
    if constexpr (count % 2 == 0) {
      Vector<u64, count / 2> pairs;
#pragma unroll
      for (int i = 0; i < count / 2; ++i) pairs.component[i] = __ldcg(reinterpret_cast<const u64*>(word) + i);
      return __builtin_bit_cast(Words, pairs).state();
    } else {
      return read([&](int i) { return __ldcg(&word[i]); });
    }
  }
};

/// Gives each run of `width` threads of a warp the merge of their states.
template <class Reducer, class State>
State merge_in_warp(State state, int width, const Reducer& reducer) {
#pragma unroll 1
  for (int half = width / 2; half > 0; half /= 2) {
    const auto own = Words<State>::of(state);
    state = reducer.merge(state, Words<State>::read([&](int i) { return __shfl_down_sync(~0U, own.word[i], half); }));
  }
  const auto total = Words<State>::of(state);
  return Words<State>::read([&](int i) { return __shfl_sync(~0U, total.word[i], 0, width); });
}

/// Gives the threads of a row, which differ in threadIdx.x, the merge of their states. The whole block must call it.
template <class Reducer, class State>
State merge_row(State state, const Reducer& reducer = {}) {
  state = merge_in_warp(state, minimum<int>(blockDim.x, warp_threads), reducer);
  if (blockDim.x <= warp_threads) return state;

  __shared__ Words<State> of_warps[warp_threads];
  const int warps = blockDim.x / warp_threads;
  Words<State>* const of_row = of_warps + threadIdx.y * warps;
  __syncthreads();  // an earlier call may still be reading
  if (threadIdx.x % warp_threads == 0) of_row[threadIdx.x / warp_threads] = Words<State>::of(state);
  __syncthreads();
  return merge_in_warp(of_row[threadIdx.x & (warps - 1)].state(), warps, reducer);
}

/// Merges `rows` rows of `width` states in shared memory into the first. The whole block must call it, and threadIdx.x
/// must tell its threads apart.
template <class Reducer, class State>
void merge_slots(Words<State>* slots, int rows, int width, const Reducer& reducer = {}) {
  __syncthreads();
  while (rows > 1) {
    const int half = (rows + 1) / 2;
#pragma unroll 1
    for (int slot = threadIdx.x; slot < (rows - half) * width; slot += block_threads)
      slots[slot] = Words<State>::of(reducer.merge(slots[slot].state(), slots[slot + half * width].state()));
    rows = half;
    __syncthreads();
  }
}

/// The reduced points that this block reduces.
template <class Index>
struct ReductionChunk {
  explicit ReductionChunk(const Extent& extent)
      : begin(static_cast<Index>(blockIdx.y) * static_cast<Index>(extent.chunk)),
        end(begin + minimum<Index>(extent.chunk, extent.reduced - begin)) {}

  Index begin;
  Index end;
};

/// Whether this is the last of so many blocks, which then sees what the others wrote before. The count wraps back to 0.
inline bool arrives_last(u32* arrivals, int blocks) {
  __syncthreads();
  u32 earlier = blocks;
  if (threadIdx.x == 0)
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;" : "=r"(earlier) : "l"(arrivals), "r"(blocks - 1) : "memory");
  return __syncthreads_or(earlier == blocks - 1) != 0;
}

/// Merges the chunks of a tile, whose blocks differ in blockIdx.y. In each, the first `width` threads bring a state for
/// one output each. Returns true in the one block where they leave with the merge of all.
///
/// The last block of each group to finish merges the group, and so on upwards. One block alone would be slower over the
/// states of wide tiles than all of them were over the input.
template <class Reducer, class State>
bool merge_chunks(State& state, const Axis& outputs, const Extent& extent, const Reducer& reducer = {}) {
  constexpr int unroll_factor = 8;
  constexpr int group_size = 32;
  __shared__ Words<State> slots[block_threads];
  const int width = outputs.length;
  const int threads_per_output = quotient(block_threads, outputs);
  const int share = quotient(static_cast<int>(threadIdx.x), outputs);
  const int column = threadIdx.x - share * width;
  auto* const partials = reinterpret_cast<Words<State>*>(extent.partials) + blockIdx.x * gridDim.y * width + column;
  u32* arrivals = reinterpret_cast<u32*>(extent.arrivals) + blockIdx.x * gridDim.y;

  // A group's merge takes the place of its first member.
  for (int own = blockIdx.y, count = gridDim.y, spacing = width; count > 1;) {
    const bool is_one_group = count <= 2 * unroll_factor * threads_per_output;
    const int group = is_one_group ? 0 : own / group_size;
    const int first = group * group_size;
    const int members = is_one_group ? count : minimum(group_size, count - first);
    if (share == 0) partials[own * spacing] = Words<State>::of(state);
    if (!arrives_last(arrivals + group, members)) return false;

    state = reducer.identity();
#pragma unroll 1
    for (int member = share; member < members; member += unroll_factor * threads_per_output) {
#pragma unroll
      for (int i = 0; i < unroll_factor; ++i) {
        const int wanted = member + i * threads_per_output;
        const State merged =
            reducer.merge(state, partials[(first + minimum(wanted, members - 1)) * spacing].uncached_state());
        state = wanted < members ? merged : state;
      }
    }
    slots[threadIdx.x] = Words<State>::of(state);
    merge_slots(slots, minimum(threads_per_output, members), width, reducer);
    state = slots[column].state();

    own = group;
    count = is_one_group ? 1 : (count + group_size - 1) / group_size;
    spacing *= group_size;
    arrivals += count;
  }
  return true;
}

}  // namespace curium::device
