// The element-wise kernel. A generated Body gives its types, and `at`, the results at a point.
#pragma once

#include "backend/cuda/kernels/fused/access.cuh"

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

/// Each thread takes one vector of a line, or one point of its edges.
template <class Body>
void map_vectors(const typename Body::Arguments& in) {
  using Index = typename Body::Index;
  const OwnLine<Body> own(in);
  if (!own.exists) return;
  const Index slot = own.part * blockDim.x + threadIdx.x;
  const Line<Body> line(in, own.start, own.length);
  if (slot < line.vectors) {
    const auto point = own.point_at(line.start_of(slot), in);
    store(in.accesses[0], point, Body::template at<Body::vector_width>(in, point));
  } else if constexpr (Body::tail == Tail::Singly) {
    const Index index = line.edge_point(slot - line.vectors);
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
  Vector<typename Body::Result, 1> results[spread_elements];

  // With no branch and no store between them, all the loads are in flight at once.
#pragma unroll
  for (int i = 0; i < spread_elements; ++i) {
    const Index index = first + i * step;
    if (Body::stores_itself && index >= own.length) break;
    points[i] = own.point_at(index < own.length ? index : first, in);
    results[i] = Body::template at<1>(in, points[i]);
  }
#pragma unroll
  for (int i = 0; i < spread_elements; ++i) {
    if (first + i * step < own.length) store(in.accesses[0], points[i], results[i]);
  }
}

}  // namespace curium::device
