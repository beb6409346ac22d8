// The element-wise kernel. A generated Body gives its types, and `at`, the results at a point.
#pragma once

#include "backend/cuda/device/access.cuh"

namespace curium::device {

/// Each thread takes one pack. Only the last can be partial, and only if the nest has one axis.
template <class Body>
void map_packs(const typename Body::Arguments& arguments) {
  using Index = typename Body::Index;
  const auto size = static_cast<Index>(arguments.extent.kept);
  const Index first = (static_cast<Index>(blockIdx.x) * block_threads + threadIdx.x) * Body::lanes;
  Point<Index, Body::rank> point;
  if (first + Body::lanes <= size) {
    locate<0, Body::rank>(point, first, arguments.axes);
    store(arguments.accesses[0], point, Body::template at<Body::lanes>(arguments, point));
  } else if constexpr (Body::rank == 1) {
#pragma unroll 1
    for (point.at[0] = first; point.at[0] < size; ++point.at[0]) {
      store(arguments.accesses[0], point, Body::template at<1>(arguments, point));
    }
  }
}

/// Each thread takes elements a block apart, so that a warp's accesses coalesce at any alignment.
template <class Body>
void map_spread(const typename Body::Arguments& arguments) {
  using Index = typename Body::Index;
  const auto size = static_cast<Index>(arguments.extent.kept);
  const Index first = static_cast<Index>(blockIdx.x) * (block_threads * spread_elements) + threadIdx.x;
  if (first >= size) return;
  Point<Index, Body::rank> points[spread_elements];
  Pack<typename Body::Result, 1> results[spread_elements];

  // With no branch and no store between them, all the loads are in flight at once.
#pragma unroll
  for (int i = 0; i < spread_elements; ++i) {
    const Index index = first + i * block_threads;
    locate<0, Body::rank>(points[i], index < size ? index : first, arguments.axes);
    results[i] = Body::template at<1>(arguments, points[i]);
  }
#pragma unroll
  for (int i = 0; i < spread_elements; ++i) {
    if (first + i * block_threads < size) store(arguments.accesses[0], points[i], results[i]);
  }
}

template <class Body>
void map(const typename Body::Arguments& arguments) {
  if constexpr (Body::lanes > 1) {
    map_packs<Body>(arguments);
  } else {
    map_spread<Body>(arguments);
  }
}

}  // namespace curium::device
