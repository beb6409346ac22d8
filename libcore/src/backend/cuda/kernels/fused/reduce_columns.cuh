// The reduction kernel for outputs that are faster in memory than the reduced points.
//
// A block reduces one chunk of the rows (blockIdx.y) for one tile of the columns (blockIdx.x). It sweeps down the chunk
// with a patch of `threads_per_output` rows by `width` columns, and keeps a state for each slot of the patch. A thread
// has a vector of neighbouring slots, which may span rows if the columns are few.
#pragma once

#include "backend/cuda/kernels/fused/block_reducers.cuh"
#include "backend/cuda/kernels/fused/merging.cuh"
#include "backend/cuda/kernels/fused/unroll.cuh"

namespace curium::device {

template <class Body, int VectorWidth, class Index>
auto values_across(const typename Body::Arguments& in, Index column, Index row) {
  Point<Index, Body::rank> point = {};
  locate<0, Body::kept_rank>(point, column, in.axes);
  locate<Body::kept_rank, Body::outer_rank>(point, row, in.axes);
  return Body::template at<VectorWidth>(in, point);
}

/// A block's outputs: a run of them, or the same part of each of a band of rows along their last axis.
template <class Body>
class OutputTile {
  using Index = typename Body::Index;
  static constexpr int rows = Body::band_rows;
  static constexpr int vector_width = Body::vector_width;

 public:
  explicit OutputTile(const typename Body::Arguments& in)
      : outputs_(in.extent.kept),
        length_(rows > 1 ? in.axes[Body::kept_rank - 1].length : outputs_),
        part_(static_cast<int>(in.extent.width.length) / rows) {
    const Index parts = rows > 1 ? (length_ + part_ - 1) / part_ : 1;
    const Index band = rows > 1 ? blockIdx.x / parts : 0;
    first_row_ = band * rows;
    first_column_ = (blockIdx.x - band * parts) * part_;
  }

  // These take a place in the tile.

  bool has(int place) const { return column(place) < length_ && row_start(place) < outputs_; }
  Index output(int place) const { return row_start(place) + column(place); }
  /// A last vector ends with its row, and so repeats some of the one before.
  Index vector_start(int place) const {
    const bool overlaps = Body::tail == Tail::Overlapped;
    return row_start(place) + (overlaps ? minimum<Index>(column(place), length_ - vector_width) : column(place));
  }
  /// Where that leaves the output's state.
  int slot(int place) const {
    const int left_over = Body::tail == Tail::Overlapped ? length_ % vector_width : 0;
    return left_over != 0 && column(place) >= length_ - left_over ? place + vector_width - left_over : place;
  }

 private:
  Index column(int place) const { return first_column_ + (rows > 1 ? place % part_ : place); }
  Index row_start(int place) const { return rows > 1 ? (first_row_ + place / part_) * length_ : 0; }

  Index outputs_;
  Index length_;
  int part_;
  Index first_row_;
  Index first_column_;
};

template <class Body>
class ColumnReducer {
  using Index = typename Body::Index;
  using Reducer = typename Body::BlockReducer;
  using State = typename Reducer::State;
  using Total = typename Body::Reducer::State;

  static constexpr int vector_width = Body::vector_width;
  static constexpr bool spans_rows = Body::carry_axes > Body::kept_rank;

 public:
  explicit ColumnReducer(const typename Body::Arguments& in) : in_(in) {}

  void run() const {
    __shared__ alignas(16) Words<State> slots[block_threads * vector_width];
    const Index swept = spans_rows ? chunk_.end - (chunk_.end - chunk_.begin) % threads_per_output_ : chunk_.end;
    sweep(slots + threadIdx.x * vector_width, swept);
    if constexpr (spans_rows) absorb_last_rows(slots, swept);
    merge_slots<Reducer>(slots, threads_per_output_, width_);

    // Neighbouring threads now take neighbouring outputs, so the writes coalesce however wide those are. With chunks, a
    // thread has one at most.
    Total total = total_of(slots, threadIdx.x < width_ && tile_.has(threadIdx.x) ? threadIdx.x : 0);
    const bool has_chunks = Body::merges_chunks && gridDim.y > 1;
    if constexpr (Body::merges_chunks) {
      if (has_chunks && !merge_chunks<typename Body::Reducer>(total, in_.extent.width, in_.extent)) return;
    }
#pragma unroll 1
    for (int i = threadIdx.x; i < width_; i += block_threads) {
      if (tile_.has(i)) Body::write(in_, tile_.output(i), {has_chunks ? total : total_of(slots, i)});
    }
  }

 private:
  int row_of(int slot) const { return quotient(slot, in_.extent.width); }

  void sweep(Words<State>* own_slots, Index end) const {
    const int slot = threadIdx.x * vector_width;
    const int share = row_of(slot);
    const int place = slot - share * width_;
    const Index column = tile_.vector_start(place);
    State states[vector_width];
#pragma unroll
    for (State& state : states) state = Reducer::identity();
    if (share < threads_per_output_ && tile_.has(place)) {
      for_each_vector<Body::unroll_factor, Index>(
          chunk_.begin + share, end - 1, threads_per_output_,
          [&](Index row) { return values_across<Body, vector_width>(in_, column, row); },
          [&](const auto& values, Index row) {
            absorb_apart<Reducer>(states, values,
                                  [&](int i) { return spans_rows ? row + (row_of(slot + i) - share) : row; });
          });
    }
#pragma unroll
    for (int i = 0; i < vector_width; ++i) own_slots[i] = Words<State>::of(states[i]);
  }

  /// Those that do not fill the patch, where a vector could run past the end.
  void absorb_last_rows(Words<State>* slots, Index first_row) const {
    __syncthreads();
#pragma unroll 1
    for (int slot = threadIdx.x; slot < (chunk_.end - first_row) * width_; slot += block_threads) {
      const Index row = first_row + row_of(slot);
      State state = slots[slot].state();
      absorb<Reducer>(state, values_across<Body, 1, Index>(in_, slot - row_of(slot) * width_, row).component[0], row);
      slots[slot] = Words<State>::of(state);
    }
  }

  Total total_of(const Words<State>* slots, int place) const {
    return static_cast<Total>(slots[tile_.slot(place)].state());
  }

  const typename Body::Arguments& in_;
  const ReductionChunk<Index> chunk_{in_.extent};
  const int threads_per_output_ = in_.extent.threads_per_output;
  const int width_ = in_.extent.width.length;
  const OutputTile<Body> tile_{in_};
};

template <class Body>
void reduce_columns(const typename Body::Arguments& in) {
  ColumnReducer<Body>(in).run();
}

template <class Body, int VectorWidth, class Index>
void reduce_whole_columns(const typename Body::Arguments& in, Index column) {
  using Reducer = typename Body::BlockReducer;
  typename Reducer::State states[VectorWidth];
#pragma unroll
  for (auto& state : states) state = Reducer::identity();
  for_each_vector<VectorWidth == Body::vector_width ? Body::unroll_factor : 1, Index>(
      0, in.extent.reduced - 1, 1, [&](Index row) { return values_across<Body, VectorWidth>(in, column, row); },
      [&](const auto& values, Index row) { absorb_apart<Reducer>(states, values, [&](int) { return row; }); });
  typename Body::Reducer::State totals[VectorWidth];
#pragma unroll
  for (int i = 0; i < VectorWidth; ++i) totals[i] = static_cast<typename Body::Reducer::State>(states[i]);
  Body::write(in, column, totals);
}

/// For a few rows, where a trip through shared memory would take as long as the loads. Each thread has a vector of
/// columns, or one of those left over.
template <class Body>
void reduce_short_columns(const typename Body::Arguments& in) {
  using Index = typename Body::Index;
  const auto columns = static_cast<Index>(in.extent.kept);
  const Index vectors = columns / Body::vector_width;
  const Index slot = static_cast<Index>(blockIdx.x) * block_threads + threadIdx.x;
  if (slot < vectors) {
    reduce_whole_columns<Body, Body::vector_width>(in, slot * Body::vector_width);
  } else if constexpr (Body::tail == Tail::Singly) {
    const Index column = vectors * Body::vector_width + (slot - vectors);
    if (column < columns) reduce_whole_columns<Body, 1>(in, column);
  }
}

}  // namespace curium::device
