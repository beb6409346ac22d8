// The kernels for small work. A Body computes one point at a time, and its source depends on no length.
#pragma once

#include "backend/cuda/kernels/fused/any_length.cuh"
#include "backend/cuda/kernels/fused/inner_reductions.cuh"

namespace curium::device {

template <class Body>
void small_map(const typename Body::Arguments& in, int block = blockIdx.x) {
  using Index = typename Body::Index;
  const Index index = static_cast<Index>(block) * block_threads + threadIdx.x;
  if (index >= static_cast<Index>(in.extent.kept)) return;
  Point<Index, Body::rank> point = {};
  locate<0, Body::rank>(point, index, in.axes);
  store(in.accesses[0], point, Body::template at<1>(in, point));
}

template <class Body>
void small_reduction(const typename Body::Arguments& in) {
  using Index = typename Body::Index;
  using Reducer = typename Body::Reducer;
  const auto load = [&](Index output, Index position) {
    Point<Index, Body::rank> point = {};
    locate<0, Body::kept_rank>(point, output, in.axes);
    return values_at<Body, 1>(in, point, position).component[0];
  };
  const auto write = [&](Index output, const typename Reducer::State& state) { Body::write(in, output, {state}); };
  if constexpr (Body::along_rows) {
    reduce_any_rows<Body::unroll_factor, Index>(Reducer(), in.extent, load, write);
  } else {
    reduce_any_columns<Body::unroll_factor, Body::slots_per_thread, Index>(Reducer(), in.extent, load, write);
  }
}

/// An inner reduction at a point of the outer body: by its thread alone, or by the threads of its row.
template <class Inner, bool InRow, class Index, int Rank>
typename Inner::Output small_inner_reduction(const typename Inner::Arguments& in, const Point<Index, Rank>& point,
                                             const typename Inner::Row& row = {}) {
  using Reducer = typename Inner::Reducer;
  const auto extent = constant<InnerExtent>(in.constants[Inner::length_constant]);
  const auto load = [&](Index at) { return Inner::template at<1>(in, moved<Rank - 1>(point, at), row).component[0]; };
  typename Reducer::State state;
  if constexpr (InRow) {
    state = reduce_in_row<Inner::unroll_factor>(Reducer(), extent, load);
  } else {
    state = reduce_in_thread<Inner::unroll_factor>(Reducer(), extent, load);
  }
  return convert<typename Inner::Output>(Reducer::finish(state, extent.length));
}

}  // namespace curium::device
