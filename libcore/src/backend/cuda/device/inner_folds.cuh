// Reductions inside another kernel. Each merges in the order that a Folder would, so the bits are the same.
#pragma once

#include "backend/cuda/device/fold.cuh"

namespace curium::device {

template <int Axis, class Index, int Rank>
Point<Index, Rank> moved(Point<Index, Rank> point, Index by) {
  point.at[Axis] += by;
  return point;
}

/// For an access that does not move along the axis, which lets the compiler see that it is the same there.
template <int Axis, class Index, int Rank>
Point<Index, Rank> anywhere_along(Point<Index, Rank> point) {
  point.at[Axis] = 0;
  return point;
}

template <class Inner>
void absorb(typename Inner::Reducer::State& state, const Pack<typename Inner::Result, Inner::lanes>& values,
            i64 position) {
  using Reducer = typename Inner::Reducer;
#pragma unroll
  for (int i = 0; i < Inner::lanes; ++i)
    state = Reducer::merge(state, Reducer::lift(widen(values.lane[i]), position + i));
}

/// The results at a pack of points. One thread stands in for all that would share each fold. It runs the folds side by
/// side, so that what they all read is loaded once.
template <class Inner, int Lanes, int LaneAxis, class Index, int Rank>
Pack<typename Inner::Output, Lanes> fold_alone(const typename Inner::Arguments& in, const Point<Index, Rank>& point) {
  using Reducer = typename Inner::Reducer;
  const auto length = static_cast<Index>(constant<i64>(in.constants[Inner::length_constant]));
  typename Reducer::State states[Inner::sharers][Lanes];
#pragma unroll
  for (int share = 0; share < Inner::sharers; ++share) {
#pragma unroll
    for (auto& state : states[share]) state = Reducer::identity();
#pragma unroll 1
    for (Index at = share * Inner::lanes; at < length; at += Inner::sharers * Inner::lanes) {
#pragma unroll
      for (int i = 0; i < Lanes; ++i) {
        absorb<Inner>(states[share][i],
                      Inner::template at<Inner::lanes>(in, moved<Rank - 1>(moved<LaneAxis, Index>(point, i), at)), at);
      }
    }
  }
  Pack<typename Inner::Output, Lanes> results;
#pragma unroll
  for (int i = 0; i < Lanes; ++i) {
#pragma unroll
    for (int half = Inner::sharers / 2; half > 0; half /= 2) {
#pragma unroll
      for (int share = 0; share < half; ++share)
        states[share][i] = Reducer::merge(states[share][i], states[share + half][i]);
    }
    results.lane[i] = convert<typename Inner::Output>(Reducer::finish(states[0][i], length));
  }
  return results;
}

/// The threads of a row, which differ in threadIdx.x, fold it together, and each gets the result.
template <class Inner, class Index, int Rank>
typename Inner::Output fold_together(const typename Inner::Arguments& in, const Point<Index, Rank>& point,
                                     const typename Inner::Row& row) {
  using Reducer = typename Inner::Reducer;
  using Output = typename Inner::Output;
  const auto length = static_cast<Index>(constant<i64>(in.constants[Inner::length_constant]));
  typename Reducer::State state[] = {Reducer::identity()};
  for_each_pack<Inner::batch, Inner::lanes, Index>(
      threadIdx.x * Inner::lanes, length, blockDim.x * Inner::lanes,
      [&](Index at) { return Inner::template at<Inner::lanes>(in, moved<Rank - 1>(point, at), row); },
      [&](const auto& values, Index at) { absorb<Inner>(state[0], values, at); });
  merge_shares<Reducer>(state, threadIdx.x, blockDim.x, 1);

  const auto result = Words<Output>::of(convert<Output>(Reducer::finish(state[0], length)));
  if (blockDim.x <= warp_threads)
    return Words<Output>::read([&](int i) { return __shfl_sync(~0U, result.word[i], 0, blockDim.x); });
  __shared__ Words<Output> results[block_threads / warp_threads];
  if (threadIdx.x == 0) results[threadIdx.y] = result;
  __syncthreads();
  return Words<Output>::read([&](int i) { return results[threadIdx.y].word[i]; });
}

template <class T, int Lanes, class Index, int Rank>
void store_streamed(const Access<Rank>& output, const Point<Index, Rank>& point, const Pack<T, Lanes>& pack) {
  if constexpr (sizeof pack == sizeof(int4)) {
    __stcs(reinterpret_cast<int4*>(&element<T>(output, distance(output, point))), __builtin_bit_cast(int4, pack));
  } else {
    store(output, point, pack);
  }
}

/// The element-wise kernel for rows that are reduced first. After one pass from memory, the cache serves the rest; and
/// the last pass is streamed, so that it does not push out the rows of other blocks.
template <class Body>
void map_rows(const typename Body::Arguments& in) {
  using Index = typename Body::Index;
  const auto rows = static_cast<Index>(in.extent.kept);
  const auto columns = static_cast<Index>(in.extent.reduced);
  const Index own_row = static_cast<Index>(blockIdx.x) * blockDim.y + threadIdx.y;
  Point<Index, Body::rank> point = {};
  // Threads past the end fold the last row again, since the whole block must reach each barrier.
  locate<0, Body::kept_rank>(point, minimum(own_row, rows - 1), in.axes);
  typename Body::Row row;
  Body::fold_row(in, point, row);
  if (own_row >= rows) return;

  const auto point_at = [&](Index column) {
    auto there = point;
    locate<Body::kept_rank, Body::rank - 1>(there, column, in.axes);
    return there;
  };
  for_each_pack<Body::batch, Body::lanes, Index>(
      threadIdx.x * Body::lanes, columns, blockDim.x * Body::lanes,
      [&](Index column) { return Body::template at<Body::lanes>(in, point_at(column), row); },
      [&](const auto& values, Index column) { store_streamed(in.accesses[0], point_at(column), values); });
}

}  // namespace curium::device
