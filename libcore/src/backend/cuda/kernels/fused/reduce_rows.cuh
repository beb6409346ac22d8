// The reduction kernel for reduced points that are faster in memory than the outputs.
//
// A row is the reduced points of one output. Its threads differ in threadIdx.x, and take its vectors in turn. Where
// rows are long and few, a block has one chunk (blockIdx.y) of one.
#pragma once

#include "backend/cuda/kernels/fused/block_reducers.cuh"
#include "backend/cuda/kernels/fused/merging.cuh"
#include "backend/cuda/kernels/fused/unroll.cuh"

namespace curium::device {

/// Where to load the vector that is due at `position`, so that it does not pass `end`.
template <class Body, class Index>
Index vector_start(Index position, Index end) {
  return Body::tail == Tail::Overlapped ? minimum<Index>(position, end - Body::vector_width) : position;
}

/// Takes in a vector that was loaded at `start`, but for what lies before `position`.
template <class Reducer, class State, class T, int VectorWidth, class Index>
void absorb_vector(State& state, const Vector<T, VectorWidth>& values, Index start, Index position) {
  absorb_components<Reducer>(state, values, position - start, start);
}

template <class Body, class Reducer, class Index, class Load>
typename Reducer::State reduce_unrolled(Index position, Index end, Load load) {
  constexpr int last = Body::unroll_factor - 1;
  const Index step = blockDim.x * Body::vector_width;
  const Index last_start = minimum<Index>(position + last * step, end - Body::vector_width);
  decltype(load(position)) loaded[Body::unroll_factor];
#pragma unroll
  for (int i = 0; i <= last; ++i) loaded[i] = load(i < last ? position + i * step : last_start);
  auto state = Reducer::identity();
#pragma unroll
  for (int i = 0; i <= last; ++i)
    absorb_vector<Reducer>(state, loaded[i], i < last ? position + i * step : last_start, position + i * step);
  return state;
}

/// Reduces this thread's vectors from `position` on, and leaves that after the last. A tail of single points is left
/// out.
template <class Body, class Reducer, class Index, class Load>
typename Reducer::State reduce_vectors(Index& position, Index end, Load load) {
  const Index step = blockDim.x * Body::vector_width;
  auto state = Reducer::identity();
  position = for_each_unrolled<Body::unroll_factor>(
      position, end - Body::vector_width, step, load,
      [&](const auto& values, Index at) { absorb_vector<Reducer>(state, values, at, at); });
  if constexpr (Body::unroll_fit == UnrollFit::Any) {
#pragma unroll 1
    for (; position + (Body::tail == Tail::Singly ? Body::vector_width : 1) <= end; position += step) {
      const Index start = vector_start<Body>(position, end);
      absorb_vector<Reducer>(state, load(start), start, position);
    }
  }
  return state;
}

/// The values from a position along the reduced axes, for the output that the point has.
template <class Body, int VectorWidth, class Index, int Rank>
auto values_at(const typename Body::Arguments& in, Point<Index, Rank> point, Index position) {
  locate<Body::kept_rank, Body::outer_rank>(point, position, in.axes);
  return Body::template at<VectorWidth>(in, point);
}

template <class Body>
void reduce_shared_rows(const typename Body::Arguments& in) {
  using Index = typename Body::Index;
  using Reducer = typename Body::BlockReducer;
  const Index row = static_cast<Index>(blockIdx.x) * blockDim.y + threadIdx.y;
  const bool has_row = row < static_cast<Index>(in.extent.kept);
  const ReductionChunk<Index> chunk(in.extent);
  auto state = Reducer::identity();
  if (has_row) {
    Point<Index, Body::rank> point = {};
    locate<0, Body::kept_rank>(point, row, in.axes);
    Index position = chunk.begin + threadIdx.x * Body::vector_width;
    const auto load = [&](Index at) { return values_at<Body, Body::vector_width>(in, point, at); };
    if constexpr (Body::unroll_fit == UnrollFit::One) {
      state = reduce_unrolled<Body, Reducer>(position, chunk.end, load);
    } else {
      state = reduce_vectors<Body, Reducer>(position, chunk.end, load);
    }
    if constexpr (Body::tail == Tail::Singly) {
#pragma unroll 1
      for (; position < chunk.end; ++position)
        absorb<Reducer>(state, values_at<Body, 1>(in, point, position).component[0], position);
    }
  }
  auto total = static_cast<typename Body::Reducer::State>(merge_row<Reducer>(state));
  if constexpr (Body::merges_chunks) {
    if (gridDim.y > 1 && !merge_chunks<typename Body::Reducer>(total, {.length = 1}, in.extent)) return;
  }
  if (has_row && threadIdx.x == 0) Body::write(in, row, {total});
}

/// Each thread takes several whole rows, a block apart, since one would keep too few bytes on their way.
template <class Body>
void reduce_short_rows(const typename Body::Arguments& in) {
  using Index = typename Body::Index;
  using Reducer = typename Body::BlockReducer;
  constexpr int count = Body::rows_per_thread;
  const auto rows = static_cast<Index>(in.extent.kept);
  const auto length = static_cast<Index>(in.extent.reduced);
  const Index first = static_cast<Index>(blockIdx.x) * (block_threads * count) + threadIdx.y;
  Point<Index, Body::rank> points[count] = {};
  typename Reducer::State states[count];
#pragma unroll
  for (int i = 0; i < count; ++i) {
    locate<0, Body::kept_rank>(points[i], minimum<Index>(first + i * block_threads, rows - 1), in.axes);
    states[i] = Reducer::identity();
  }
#pragma unroll 1
  for (Index position = 0; position < length; position += Body::vector_width) {
    const Index start = vector_start<Body>(position, length);
    Vector<typename Body::Result, Body::vector_width> values[count];
#pragma unroll
    for (int i = 0; i < count; ++i) values[i] = values_at<Body, Body::vector_width>(in, points[i], start);
#pragma unroll
    for (int i = 0; i < count; ++i) absorb_vector<Reducer>(states[i], values[i], start, position);
  }
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const Index row = first + i * block_threads;
    if (row < rows) Body::write(in, row, {static_cast<typename Body::Reducer::State>(states[i])});
  }
}

template <class Body>
void reduce_rows(const typename Body::Arguments& in) {
  if constexpr (Body::rows_per_thread > 1) {
    reduce_short_rows<Body>(in);
  } else {
    reduce_shared_rows<Body>(in);
  }
}

}  // namespace curium::device
