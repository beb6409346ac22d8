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
    if (same<typename Body::Result, Nothing> && index >= size) return;
    locate<0, Body::rank>(points[i], index < size ? index : first, arguments.axes);
    results[i] = Body::template at<1>(arguments, points[i]);
  }
#pragma unroll
  for (int i = 0; i < spread_elements; ++i) {
    if (first + i * block_threads < size) store(arguments.accesses[0], points[i], results[i]);
  }
}

/// For an operand whose memory runs along `tile_axis`. Each warp takes a patch that is a whole sector wide
/// in both directions, so its accesses coalesce whichever way they run, with no trip through shared memory.
template <class Body>
void map_tiles(const typename Body::Arguments& arguments) {
  using Index = typename Body::Index;
  constexpr int last = Body::rank - 1;
  Point<Index, Body::rank> point;
  u32 tile = blockIdx.x;
#pragma unroll
  for (int axis = last; axis >= 0; --axis) {
    const Index unit = axis == last ? tile_columns(Body::lanes) : axis == Body::tile_axis ? tile_rows : 1;
    const u32 count = (static_cast<Index>(arguments.axes[axis].length) + unit - 1) / unit;
    point.at[axis] = static_cast<Index>(tile % count) * unit;
    tile /= count;
  }

  constexpr int patch_width = Body::lanes > 1 ? tile_packs / 2 : tile_packs;
  point.at[Body::tile_axis] += threadIdx.x / patch_width % tile_rows;
  point.at[last] += (threadIdx.x / (patch_width * tile_rows) * patch_width + threadIdx.x % patch_width) * Body::lanes;
  if (point.at[Body::tile_axis] >= static_cast<Index>(arguments.axes[Body::tile_axis].length)) return;
#pragma unroll
  for (int column = 0; column < tile_columns(Body::lanes); column += tile_packs * Body::lanes) {
    if (point.at[last] >= static_cast<Index>(arguments.axes[last].length)) return;
    store(arguments.accesses[0], point, Body::template at<Body::lanes>(arguments, point));
    point.at[last] += tile_packs * Body::lanes;
  }
}

template <class Body>
void map(const typename Body::Arguments& arguments) {
  if constexpr (Body::tile_axis < Body::rank - 1) {
    map_tiles<Body>(arguments);
  } else if constexpr (Body::lanes > 1) {
    map_packs<Body>(arguments);
  } else {
    map_spread<Body>(arguments);
  }
}

}  // namespace curium::device
