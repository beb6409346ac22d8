// The element-wise kernel. A generated Body gives its types, and `at`, the results at a point.
#pragma once

#include "backend/cuda/device/access.cuh"

namespace curium::device {

/// This thread's line, which is the axes from `line_axis` on. A block has parts of several lines, so that the cache
/// serves a stencil's reads of the lines above and below.
template <class Body>
struct OwnLine {
  using Index = typename Body::Index;

  explicit OwnLine(const typename Body::Arguments& in) : length(in.extent.kept) {
    if constexpr (Body::line_axis > 0) {
      const Index band = quotient(part, in.extent.width);
      part -= band * static_cast<Index>(in.extent.width.length);
      locate<0, Body::line_axis>(start, static_cast<Index>(band * blockDim.y + threadIdx.y), in.axes);
      exists = start.at[0] < static_cast<Index>(in.axes[0].length);
      length = in.axes[Body::line_axis].length;
    }
  }

  Point<Index, Body::rank> point_at(Index index, const typename Body::Arguments& in) const {
    auto point = start;
    locate<Body::line_axis, Body::rank>(point, index, in.axes);
    return point;
  }

  Point<Index, Body::rank> start = {};
  Index length;
  Index part = blockIdx.x;  ///< the block's place along it
  bool exists = true;
};

/// Each thread takes one pack of a line, or one point of its edges.
template <class Body>
void map_packs(const typename Body::Arguments& in) {
  using Index = typename Body::Index;
  const OwnLine<Body> own(in);
  if (!own.exists) return;
  const Index slot = own.part * blockDim.x + threadIdx.x;
  const Line<Body> line(in, own.start, own.length);
  if (slot < line.packs) {
    const auto point = own.point_at(line.start_of(slot), in);
    store(in.accesses[0], point, Body::template at<Body::lanes>(in, point));
  } else if constexpr (Body::tail == Tail::Singly) {
    const Index index = line.edge_point(slot - line.packs);
    if (index >= own.length) return;
    const auto point = own.point_at(index, in);
    store(in.accesses[0], point, Body::template at<1>(in, point));
  }
}

/// Each thread takes elements of a line that are a block's width apart, so that a warp's accesses coalesce at any
/// alignment.
template <class Body>
void map_spread(const typename Body::Arguments& in) {
  using Index = typename Body::Index;
  constexpr int step = Body::line_axis > 0 ? block_threads / band_lines : block_threads;
  const OwnLine<Body> own(in);
  const Index first = own.part * (step * spread_elements) + threadIdx.x;
  if (!own.exists || first >= own.length) return;
  Point<Index, Body::rank> points[spread_elements];
  Pack<typename Body::Result, 1> results[spread_elements];

  // With no branch and no store between them, all the loads are in flight at once.
#pragma unroll
  for (int i = 0; i < spread_elements; ++i) {
    const Index index = first + i * step;
    if (same<typename Body::Result, Nothing> && index >= own.length) return;
    points[i] = own.point_at(index < own.length ? index : first, in);
    results[i] = Body::template at<1>(in, points[i]);
  }
#pragma unroll
  for (int i = 0; i < spread_elements; ++i) {
    if (first + i * step < own.length) store(in.accesses[0], points[i], results[i]);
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
  const auto columns = static_cast<Index>(arguments.axes[last].length);
  if (point.at[last] >= columns) return;

  // As above, no branch and no store parts the loads.
  constexpr int step = tile_packs * Body::lanes;
  constexpr int count = tile_columns(Body::lanes) / step;
  Pack<typename Body::Result, Body::lanes> results[count];
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const bool is_inside = point.at[last] + i * step < columns;
    if (same<typename Body::Result, Nothing> && !is_inside) return;
    results[i] = Body::template at<Body::lanes>(arguments, moved<last, Index>(point, is_inside ? i * step : 0));
  }
#pragma unroll
  for (int i = 0; i < count; ++i) {
    if (point.at[last] + i * step < columns)
      store(arguments.accesses[0], moved<last, Index>(point, i * step), results[i]);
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
