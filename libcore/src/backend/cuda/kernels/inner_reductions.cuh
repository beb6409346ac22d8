// Reductions inside another kernel. Each merges in the order that it would alone, so the bits are the same.
#pragma once

#include "backend/cuda/kernels/reduce_rows.cuh"

namespace curium::device {

/// The results at a pack of the outer body's points. One thread stands in for all that would share each fold. It runs
/// the folds side by side, so that what they all read is loaded once.
template <class Inner, class Outer, int Lanes, class Index, int Rank>
Pack<typename Inner::Output, Lanes> fold_alone(const typename Inner::Arguments& in, Point<Index, Rank> point) {
  using Reducer = typename Inner::Reducer;
  const auto length = static_cast<Index>(constant<i64>(in.constants[Inner::length_constant]));
  Point<Index, Rank> points[Lanes];
#pragma unroll
  for (int i = 0; i < Lanes; ++i, advance<Outer>(point, in.axes)) points[i] = point;

  typename Reducer::State states[Inner::sharers][Lanes];
#pragma unroll
  for (int share = 0; share < Inner::sharers; ++share) {
#pragma unroll
    for (auto& state : states[share]) state = Reducer::identity();
#pragma unroll 1
    for (Index at = share * Inner::lanes; at < length; at += Inner::sharers * Inner::lanes) {
      const Index start = pack_start<Inner>(at, length);
#pragma unroll
      for (int i = 0; i < Lanes; ++i) {
        absorb_pack<Reducer>(states[share][i], Inner::template at<Inner::lanes>(in, moved<Rank - 1>(points[i], start)),
                             start, at);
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
  const auto length = static_cast<Index>(constant<i64>(in.constants[Inner::length_constant]));
  Index position = threadIdx.x * Inner::lanes;
  const auto state = fold_packs<Inner, Reducer>(position, length, [&](Index at) {
    return Inner::template at<Inner::lanes>(in, moved<Rank - 1>(point, at), row);
  });
  return convert<typename Inner::Output>(Reducer::finish(merge_row<Reducer>(state), length));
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
    locate<Body::kept_rank, Body::outer_rank>(there, column, in.axes);
    return there;
  };
  const Line<Body> line(in, point, columns);
  for_each_pack<Body::batch, Index, Body::batches>(
      line.start_of(threadIdx.x), columns - Body::lanes, blockDim.x * Body::lanes,
      [&](Index column) { return Body::template at<Body::lanes>(in, point_at(column), row); },
      [&](const auto& values, Index column) { store_streamed(in.accesses[0], point_at(column), values); });
  if constexpr (Body::tail == Tail::Singly) {
#pragma unroll 1
    for (Index edge = threadIdx.x; line.edge_point(edge) < columns; edge += blockDim.x) {
      const auto there = point_at(line.edge_point(edge));
      store(in.accesses[0], there, Body::template at<1>(in, there, row));
    }
  }
}

}  // namespace curium::device
