// The reduction kernel for outputs that are faster in memory than the reduced points.
//
// A block folds one chunk of the rows (blockIdx.y) for one tile of the columns (blockIdx.x). It sweeps down the chunk
// with a patch of `sharers` rows by `width` columns, and keeps a state for each slot of the patch. A thread has a pack
// of neighbouring slots, which may span rows if the columns are few.
#pragma once

#include "backend/cuda/kernels/block_reducers.cuh"
#include "backend/cuda/kernels/merging.cuh"
#include "backend/cuda/kernels/unroll.cuh"

namespace curium::device {

template <class Body, int Lanes, class Index>
auto values_across(const typename Body::Arguments& in, Index column, Index row) {
  Point<Index, Body::rank> point = {};
  locate<0, Body::kept_rank>(point, column, in.axes);
  locate<Body::kept_rank, Body::outer_rank>(point, row, in.axes);
  return Body::template at<Lanes>(in, point);
}

template <class Body>
class ColumnFolder {
  using Index = typename Body::Index;
  using Reducer = typename Body::BlockReducer;
  using State = typename Reducer::State;
  using Total = typename Body::Reducer::State;

  static constexpr int lanes = Body::lanes;
  static constexpr bool spans_rows = Body::pack_axes > Body::kept_rank;

 public:
  explicit ColumnFolder(const typename Body::Arguments& in) : in_(in) {}

  void run() const {
    __shared__ alignas(16) Words<State> slots[block_threads * lanes];
    const Index swept = spans_rows ? chunk_.end - (chunk_.end - chunk_.begin) % sharers_ : chunk_.end;
    sweep(slots + threadIdx.x * lanes, swept);
    if constexpr (spans_rows) absorb_last_rows(slots, swept);
    merge_slots<Reducer>(slots, sharers_, width_);

    // Neighbouring threads now take neighbouring outputs, so the writes coalesce however wide those are. With chunks, a
    // thread has one at most.
    const int outputs = minimum<Index>(width_, columns_ - first_column_);
    Total total = total_of(slots, minimum<int>(threadIdx.x, outputs - 1));
    const bool has_chunks = Body::merges_chunks && gridDim.y > 1;
    if constexpr (Body::merges_chunks) {
      if (has_chunks && !merge_chunks<typename Body::Reducer>(total, in_.extent.width, in_.extent)) return;
    }
#pragma unroll 1
    for (int i = threadIdx.x; i < outputs; i += block_threads)
      Body::write(in_, first_column_ + i, {has_chunks ? total : total_of(slots, i)});
  }

 private:
  int row_of(int slot) const { return quotient(slot, in_.extent.width); }

  void sweep(Words<State>* own_slots, Index end) const {
    const int slot = threadIdx.x * lanes;
    const int share = row_of(slot);
    const Index due = first_column_ + (slot - share * width_);
    const Index column = Body::tail == Tail::Overlapped ? minimum<Index>(due, columns_ - lanes) : due;
    State states[lanes];
#pragma unroll
    for (State& state : states) state = Reducer::identity();
    if (share < sharers_ && due < columns_) {
      for_each_pack<Body::batch, Index>(
          chunk_.begin + share, end - 1, sharers_,
          [&](Index row) { return values_across<Body, lanes>(in_, column, row); },
          [&](const auto& values, Index row) {
            absorb_apart<Reducer>(states, values,
                                  [&](int i) { return spans_rows ? row + (row_of(slot + i) - share) : row; });
          });
    }
#pragma unroll
    for (int i = 0; i < lanes; ++i) own_slots[i] = Words<State>::of(states[i]);
  }

  /// Those that do not fill the patch, where a pack could run past the end.
  void absorb_last_rows(Words<State>* slots, Index first_row) const {
    __syncthreads();
#pragma unroll 1
    for (int slot = threadIdx.x; slot < (chunk_.end - first_row) * width_; slot += block_threads) {
      const Index row = first_row + row_of(slot);
      State state = slots[slot].state();
      absorb<Reducer>(state, values_across<Body, 1, Index>(in_, slot - row_of(slot) * width_, row).lane[0], row);
      slots[slot] = Words<State>::of(state);
    }
  }

  Total total_of(const Words<State>* slots, int output) const {
    const int left_over = Body::tail == Tail::Overlapped ? columns_ % lanes : 0;
    const bool is_left_over = left_over != 0 && first_column_ + output >= columns_ - left_over;
    return static_cast<Total>(slots[is_left_over ? output + lanes - left_over : output].state());
  }

  const typename Body::Arguments& in_;
  const FoldChunk<Index> chunk_{in_.extent};
  const int sharers_ = in_.extent.sharers;
  const int width_ = in_.extent.width.length;
  const Index columns_ = in_.extent.kept;
  const Index first_column_ = static_cast<Index>(blockIdx.x) * width_;
};

template <class Body>
void fold_columns(const typename Body::Arguments& in) {
  ColumnFolder<Body>(in).run();
}

template <class Body, int Lanes, class Index>
void fold_whole_columns(const typename Body::Arguments& in, Index column) {
  using Reducer = typename Body::BlockReducer;
  typename Reducer::State states[Lanes];
#pragma unroll
  for (auto& state : states) state = Reducer::identity();
  for_each_pack<Lanes == Body::lanes ? Body::batch : 1, Index>(
      0, in.extent.reduced - 1, 1, [&](Index row) { return values_across<Body, Lanes>(in, column, row); },
      [&](const auto& values, Index row) { absorb_apart<Reducer>(states, values, [&](int) { return row; }); });
  typename Body::Reducer::State totals[Lanes];
#pragma unroll
  for (int i = 0; i < Lanes; ++i) totals[i] = static_cast<typename Body::Reducer::State>(states[i]);
  Body::write(in, column, totals);
}

/// For a few rows, where a trip through shared memory would take as long as the loads. Each thread has a pack of
/// columns, or one of those left over.
template <class Body>
void fold_short_columns(const typename Body::Arguments& in) {
  using Index = typename Body::Index;
  const auto columns = static_cast<Index>(in.extent.kept);
  const Index packs = columns / Body::lanes;
  const Index slot = static_cast<Index>(blockIdx.x) * block_threads + threadIdx.x;
  if (slot < packs) {
    fold_whole_columns<Body, Body::lanes>(in, slot * Body::lanes);
  } else if constexpr (Body::tail == Tail::Singly) {
    const Index column = packs * Body::lanes + (slot - packs);
    if (column < columns) fold_whole_columns<Body, 1>(in, column);
  }
}

}  // namespace curium::device
