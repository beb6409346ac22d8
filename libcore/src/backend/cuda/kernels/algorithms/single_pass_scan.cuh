// The scan of long rows, in one pass over memory.
//
// A block holds a tile in shared memory, and publishes its total for later blocks. It then adds up the totals of the
// earlier tiles of its group, and of the earlier groups. Which totals those are never depends on timing, as it does in
// a decoupled look-back, so the results repeat.
#pragma once

#include "backend/cuda/kernels/algorithms/scan.cuh"

namespace curium::device {

/// A total that one block publishes for later ones. Each word arrives with its own flag, in one store, so no fence is
/// needed.
template <class State>
struct TileState {
  volatile u64 flagged[Words<State>::count];

  void publish(State state) {
    const auto words = Words<State>::of(state);
#pragma unroll
    for (int i = 0; i < Words<State>::count; ++i) flagged[i] = u64{1} << 32 | words.word[i];
  }

  State await() const {
    u64 seen[Words<State>::count];
    for (bool is_whole = false; !is_whole;) {
      is_whole = true;
#pragma unroll
      for (int i = 0; i < Words<State>::count; ++i) is_whole &= (seen[i] = flagged[i]) >> 32 != 0;
    }
    return Words<State>::read([&](int i) { return static_cast<u32>(seen[i]); });
  }
};

/// Merges a state from every thread of the block. Each `Use` has shared memory of its own, and so is made once.
template <class Reducer, int Use, class State>
class BlockTotal {
 public:
  explicit BlockTotal(State state) {
    const ThreadGroup warp{warp_threads};
#pragma unroll
    for (int distance = warp_threads / 2; distance > 0; distance /= 2)
      state = Reducer::merge(state, warp.of(warp.member + distance, state));
    if (warp.member == 0) of_warps()[threadIdx.x / warp_threads] = Words<State>::of(state);
    __syncthreads();
  }

  State of_first(int warps = block_threads / warp_threads) const {
    State total = Reducer::identity();
    for (int warp = 0; warp < warps; ++warp)
      total = Reducer::merge(total, Words<State>::read([&](int i) { return of_warps()[warp].word[i]; }));
    return total;
  }

 private:
  static Words<State>* of_warps() {
    __shared__ Words<State> totals[block_threads / warp_threads];
    return totals;
  }
};

/// Blocks take tiles in the order that they start, so those that one waits for are running.
inline u32 take_ticket(void* counter) {
  __shared__ u32 ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(static_cast<u32*>(counter), 1);
  __syncthreads();
  return ticket;
}

/// Publishes a tile's total, and returns the state before the tile.
template <class Reducer, class State>
State prefix_of_tile(TileState<State>* of_tiles, TileState<State>* of_groups, u32 tile, State total) {
  const u32 group = tile / block_threads;
  const u32 place = tile % block_threads;
  if (threadIdx.x == 0) of_tiles[tile].publish(total);
  const State in_group = BlockTotal<Reducer, 1, State>(
                             threadIdx.x < place ? of_tiles[tile - place + threadIdx.x].await() : Reducer::identity())
                             .of_first();
  if (threadIdx.x == 0 && place == block_threads - 1) of_groups[group].publish(Reducer::merge(in_group, total));

  State groups = Reducer::identity();
  for (u32 earlier = threadIdx.x; earlier < group; earlier += block_threads)
    groups = Reducer::merge(groups, of_groups[earlier].await());
  return Reducer::merge(BlockTotal<Reducer, 2, State>(groups).of_first(), in_group);
}

/// It is no template, so that a kernel that has the scan for several types has just one.
inline void* tile_memory() {
  __shared__ alignas(scan_step_bytes) u8 tile[tile_bytes];
  return tile;
}

/// `pass.tile_states` starts as zeros: one slot for the count of tickets, and then the states of each line.
template <template <class> class Rule, class T>
void scan_single_pass(const ScanPass& pass) {
  using Reducer = Rule<Widened<T>>;
  using State = typename Reducer::State;
  static_assert(sizeof(TileState<State>) <= tile_state_bytes);
  constexpr int step = warp_threads * Run<T>::length;
  constexpr int loads_in_flight = 4;
  static_assert(tile_steps % loads_in_flight == 0);

  const LineTiles line_tiles(pass.lines.length, sizeof(T));
  const u32 ticket = take_ticket(pass.tile_states);
  const i64 line = ticket / static_cast<u32>(line_tiles.tiles);
  const u32 tile = ticket % static_cast<u32>(line_tiles.tiles);
  const int warp = threadIdx.x / warp_threads;
  const ThreadGroup threads{warp_threads};
  const i64 first = i64{tile} * (tile_bytes / sizeof(T)) + warp * tile_steps * step + threads.member * Run<T>::length;
  const auto left = static_cast<int>(minimum(pass.lines.length - first, i64{tile_bytes}));
  const i64 start = line * pass.lines.length + first;

  // Each thread has places of its own here. Registers could not keep enough tiles waiting to hide the wait for earlier
  // totals.
  const auto kept = reinterpret_cast<Run<T>(*)[block_threads]>(tile_memory());
  State own = Reducer::identity();
#pragma unroll 1
  for (int done = 0; done < tile_steps; done += loads_in_flight) {
    Run<T> runs[loads_in_flight];
#pragma unroll element_unroll < T>
    for (int i = 0; i < loads_in_flight; ++i) {
      runs[i] = Run<T>::read(static_cast<const T*>(pass.source) + start + (done + i) * step, left - (done + i) * step);
    }
#pragma unroll element_unroll < T>
    for (int i = 0; i < loads_in_flight; ++i) {
      own = reduce_run<Reducer>(own, runs[i], left - (done + i) * step);
      kept[done + i][threadIdx.x] = runs[i];
    }
  }

  const BlockTotal<Reducer, 0, State> in_tile(own);
  auto* const of_tiles = static_cast<TileState<State>*>(pass.tile_states) + 1 + line * line_tiles.states();
  State carry = Reducer::merge(prefix_of_tile<Reducer>(of_tiles, of_tiles + line_tiles.tiles, tile, in_tile.of_first()),
                               in_tile.of_first(warp));
#pragma unroll 1
  for (int i = 0; i < tile_steps; ++i) {
    Run<T> run = kept[i][threadIdx.x];
    carry = scan_step<Reducer>(threads, run, left - i * step, carry, true);
    run.write(static_cast<T*>(pass.results) + start + i * step, left - i * step);
  }
}

}  // namespace curium::device
