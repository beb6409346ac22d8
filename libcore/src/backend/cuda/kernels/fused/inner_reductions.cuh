// Reductions inside another kernel. Each merges in the order that it would alone, so the bits are the same.
#pragma once

#include "backend/cuda/kernels/fused/reduce_rows.cuh"

namespace curium::device {

/// The results at a vector of the outer body's points. One thread stands in for all that would share each reduction. It
/// runs the reductions side by side, so that what they all read is loaded once.
template <class Inner, class Outer, int VectorWidth, class Index, int Rank>
Vector<typename Inner::Output, VectorWidth> reduce_alone(const typename Inner::Arguments& in,
                                                         Point<Index, Rank> point) {
  using Reducer = typename Inner::Reducer;
  const Index length =
      Inner::fixed_length > 0 ? Inner::fixed_length : constant<i64>(in.constants[Inner::length_constant]);
  constexpr int unroll_factor = Inner::fixed_length > 0 ? Inner::fixed_length : 1;
  Point<Index, Rank> points[VectorWidth];
#pragma unroll
  for (int i = 0; i < VectorWidth; ++i, advance<Outer>(point, in.axes)) points[i] = point;

  typename Reducer::State states[Inner::threads_per_output][VectorWidth];
#pragma unroll
  for (int share = 0; share < Inner::threads_per_output; ++share) {
#pragma unroll
    for (auto& state : states[share]) state = Reducer::identity();
#pragma unroll unroll_factor
    for (Index at = share * Inner::vector_width; at < length; at += Inner::threads_per_output * Inner::vector_width) {
      const Index start = vector_start<Inner>(at, length);
#pragma unroll
      for (int i = 0; i < VectorWidth; ++i) {
        absorb_vector<Reducer>(states[share][i],
                               Inner::template at<Inner::vector_width>(in, moved<Rank - 1>(points[i], start)), start,
                               at);
      }
    }
  }
  Vector<typename Inner::Output, VectorWidth> results;
#pragma unroll
  for (int i = 0; i < VectorWidth; ++i) {
#pragma unroll
    for (int half = Inner::threads_per_output / 2; half > 0; half /= 2) {
#pragma unroll
      for (int share = 0; share < half; ++share)
        states[share][i] = Reducer::merge(states[share][i], states[share + half][i]);
    }
    results.component[i] = convert<typename Inner::Output>(Reducer::finish(states[0][i], length));
  }
  return results;
}

/// The threads of a row, which differ in threadIdx.x, reduce it together, and each gets the result.
template <class Inner, class Index, int Rank>
typename Inner::Output reduce_together(const typename Inner::Arguments& in, const Point<Index, Rank>& point,
                                       const typename Inner::Row& row) {
  using Reducer = typename Inner::Reducer;
  const auto length = static_cast<Index>(constant<i64>(in.constants[Inner::length_constant]));
  Index position = threadIdx.x * Inner::vector_width;
  const auto state = reduce_vectors<Inner, Reducer>(position, length, [&](Index at) {
    return Inner::template at<Inner::vector_width>(in, moved<Rank - 1>(point, at), row);
  });
  return convert<typename Inner::Output>(Reducer::finish(merge_row<Reducer>(state), length));
}

template <class T, int VectorWidth, class Index, int Rank>
void store_streamed(const Access<Rank>& output, const Point<Index, Rank>& point, const Vector<T, VectorWidth>& vector) {
  if constexpr (sizeof vector == sizeof(int4)) {
    __stcs(reinterpret_cast<int4*>(&element<T>(output, distance(output, point))), __builtin_bit_cast(int4, vector));
  } else {
    store(output, point, vector);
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
  // Threads past the end reduce the last row again, since the whole block must reach each barrier.
  locate<0, Body::kept_rank>(point, minimum(own_row, rows - 1), in.axes);
  typename Body::Row row;
  Body::reduce_row(in, point, row);
  if (own_row >= rows) return;

  const auto point_at = [&](Index column) {
    auto there = point;
    locate<Body::kept_rank, Body::outer_rank>(there, column, in.axes);
    return there;
  };
  const Line<Body> line(in, point, columns);
  for_each_vector<Body::unroll_factor, Index, Body::unroll_fit>(
      line.start_of(threadIdx.x), columns - Body::vector_width, blockDim.x * Body::vector_width,
      [&](Index column) { return Body::template at<Body::vector_width>(in, point_at(column), row); },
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
