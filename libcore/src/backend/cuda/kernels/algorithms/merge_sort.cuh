// A stable merge sort of many rows at once.
//
// `sort_tiles` sorts in shared memory, which is all that a row of up to one tile needs. Each `merge_tiles`
// then doubles the sorted runs of longer rows. Both share out a merge evenly along its merge path:
// a search along a diagonal tells a thread, or a block, how much of each run comes before its own outputs.
#pragma once

#include "backend/cuda/kernels/algorithms/sort_passes.hpp"
#include "backend/cuda/kernels/grid.cuh"
#include "scalar/order.hpp"

namespace curium::device {

/// A block's slots in shared memory, and the `Items` neighbouring ones that this thread holds in registers.
/// `Items` is odd, so that the threads of a warp reach theirs through different banks.
template <class T, bool Positions, int Items>
class Tile {
 public:
  static constexpr int size = block_threads * Items;
  using Key = decltype(unsigned_of_size<sizeof(T) < 4 ? 4 : sizeof(T)>());

  struct Slots {
    Key keys[size + 1];  // a merge reads one past its last run
    i32 positions[Positions ? size + 1 : 1];
  };

  explicit Tile(Slots& slots) : slots_(slots) {}

  static Key key_of(T element) { return Order<T>::template sort_key<Positions>(element); }

  /// Sets this thread's `i`th slot of those that it loads, which are `block_threads` apart.
  void stage(int i, Key key, i32 position) {
    keys_[i] = key;
    if constexpr (Positions) positions_[i] = position;
  }

  void put_staged() { put(threadIdx.x, block_threads); }
  void put_held() { put(threadIdx.x * Items, 1); }

  /// Takes this thread's slots and sorts them. Only neighbours are exchanged, which keeps it stable.
  void sort_own() {
#pragma unroll
    for (int i = 0; i < Items; ++i) hold(i, slots_.keys[threadIdx.x * Items + i], threadIdx.x * Items + i);
#pragma unroll
    for (int round = 0; round < Items; ++round) {
#pragma unroll
      for (int i = round % 2; i + 1 < Items; i += 2) {
        if (keys_[i + 1] >= keys_[i]) continue;
        exchange(keys_[i], keys_[i + 1]);
        if constexpr (Positions) exchange(positions_[i], positions_[i + 1]);
      }
    }
  }

  /// Takes `Items` outputs, after the first `skipped`, of merging slots [begin, middle) and [middle, end).
  void merge(int begin, int middle, int end, int skipped) {
    int low = maximum(0, skipped - (end - middle));
    int high = minimum(skipped, middle - begin);
    while (low < high) {
      const int probe = (low + high) / 2;
      if (slots_.keys[begin + probe] <= slots_.keys[middle + skipped - 1 - probe]) {
        low = probe + 1;
      } else {
        high = probe;
      }
    }

    int left = begin + low;
    int right = middle + skipped - low;
    Key left_key = slots_.keys[left];
    Key right_key = slots_.keys[right];
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      const bool takes_left = right >= end || (left < middle && left_key <= right_key);
      const int taken = takes_left ? left++ : right++;
      hold(i, takes_left ? left_key : right_key, taken);
      const Key next = slots_.keys[taken + 1];
      left_key = takes_left ? next : left_key;
      right_key = takes_left ? right_key : next;
    }
  }

  void write(const MergePass& pass, i64 at, int slot) const {
    if (pass.elements != nullptr) static_cast<T*>(pass.elements)[at] = Order<T>::element(slots_.keys[slot]);
    if constexpr (Positions) pass.positions[at] = slots_.positions[slot];
  }

 private:
  template <class Value>
  static void exchange(Value& a, Value& b) {
    const Value was = a;
    a = b;
    b = was;
  }

  void hold(int i, Key key, int slot) {
    keys_[i] = key;
    if constexpr (Positions) positions_[i] = slots_.positions[slot];
  }

  /// Every thread of the block must call it.
  void put(int first, int stride) {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      slots_.keys[first + i * stride] = keys_[i];
      if constexpr (Positions) slots_.positions[first + i * stride] = positions_[i];
    }
    __syncthreads();
  }

  Slots& slots_;
  Key keys_[Items];
  i32 positions_[Items];
};

/// A tile has whole rows or a piece of one, each in the slots of a team of threads. The slots that are left over
/// hold the highest key, and stay behind any element that has it too.
template <class T, bool Positions, int Items>
void sort_tiles(const MergePass& pass) {
  using Sorted = Tile<T, Positions, Items>;
  __shared__ typename Sorted::Slots slots;
  Sorted tile(slots);

  const int team = pass.threads_per_row(Items);
  const int teams = pass.rows_per_tile(Items);
  const i64 first_row = i64{blockIdx.x / pass.tiles_per_row(Items)} * teams;
  const int rows = minimum(i64{teams}, pass.rows - first_row);
  const int first_column = blockIdx.x % pass.tiles_per_row(Items) * Sorted::size;
  const i64 start = first_row * pass.length + first_column;

  struct Place {
    int offset;  // from `start`
    int column;
    bool is_element;
  };
  const int pitch = team * Items;
  const u32 reciprocal = ~0U / pitch + 1;
  const auto place_of = [&](int slot) {
    const int row = __umulhi(slot, reciprocal);  // slot / pitch
    const int step = slot - row * pitch;
    return Place{row * pass.length + step, first_column + step, row < rows && first_column + step < pass.length};
  };

  const T* const source = static_cast<const T*>(pass.source) + start;
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    const Place place = place_of(threadIdx.x + i * block_threads);
    const auto key = Sorted::key_of(source[place.is_element ? place.offset : 0]);
    tile.stage(i, place.is_element ? key : highest<typename Sorted::Key>, place.column);
  }
  tile.put_staged();
  tile.sort_own();
  tile.put_held();

  const int member = threadIdx.x % team;
  const int leader = threadIdx.x - member;
  for (int width = 1; width < team; width *= 2) {
    const int first = member & -(2 * width);
    const auto slot_of = [&](int other) { return (leader + minimum(other, team)) * Items; };
    if (leader < rows * team) {
      tile.merge(slot_of(first), slot_of(first + width), slot_of(first + 2 * width), (member - first) * Items);
    }
    tile.put_held();
  }

  // Unrolled, this would keep every place in registers from the start.
#pragma unroll 1
  for (int slot = threadIdx.x; slot < Sorted::size; slot += block_threads) {
    if (const Place place = place_of(slot); place.is_element) tile.write(pass, start + place.offset, slot);
  }
}

/// How many of the first `count` outputs of a merge come from its left run. A whole warp calls it, and probes
/// 32 places at a time, since each round waits for global memory.
template <class Sorted, class T>
int taken_from_left(const T* left, int left_length, int right_length, int count) {
  const T* const right = left + left_length;
  int low = maximum(0, count - right_length);
  int high = minimum(count, left_length);
  while (low < high) {
    const int step = (high - low + warpSize - 1) / warpSize;
    const int probe = low + threadIdx.x % warpSize * step;
    const bool is_taken = probe < high && Sorted::key_of(left[probe]) <= Sorted::key_of(right[count - 1 - probe]);
    const int taken = __popc(__ballot_sync(~0U, is_taken));
    if (taken == 0) break;
    high = minimum(high, low + taken * step);
    low += (taken - 1) * step + 1;
  }
  return low;
}

/// Each block makes one tile of the merge of two neighbouring runs, which are whole tiles long.
template <class T, bool Positions, int Items>
void merge_tiles(const MergePass& pass) {
  using Sorted = Tile<T, Positions, Items>;
  __shared__ typename Sorted::Slots slots;
  __shared__ int from_left[2];  // before this tile, and through it
  Sorted tile(slots);

  const int first_column = blockIdx.x % pass.tiles_per_row(Items) * Sorted::size;
  const int skipped = first_column % (2 * pass.run);
  const int remaining = pass.length - (first_column - skipped);
  const int left_length = minimum(pass.run, remaining);
  const int right_length = minimum(pass.run, remaining - left_length);
  const int count = minimum(Sorted::size, pass.length - first_column);
  const i64 start = i64{blockIdx.x / pass.tiles_per_row(Items)} * pass.length + first_column - skipped;
  const T* const runs = static_cast<const T*>(pass.source) + start;

  if (const int warp = threadIdx.x / warpSize; warp < 2) {
    const int taken = taken_from_left<Sorted>(runs, left_length, right_length, skipped + warp * count);
    if (threadIdx.x % warpSize == 0) from_left[warp] = taken;
  }
  __syncthreads();

  const int left = from_left[0];
  const int middle = from_left[1] - left;
  const int right = left_length + skipped - left;
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    const int slot = minimum<int>(threadIdx.x + i * block_threads, count - 1);
    const int at = slot < middle ? left + slot : right + slot - middle;
    tile.stage(i, Sorted::key_of(runs[at]), Positions ? pass.source_positions[start + at] : 0);
  }
  tile.put_staged();
  if (threadIdx.x * Items < count) tile.merge(0, middle, count, threadIdx.x * Items);
  tile.put_held();

  for (int slot = threadIdx.x; slot < count; slot += block_threads) tile.write(pass, start + skipped + slot, slot);
}

}  // namespace curium::device
